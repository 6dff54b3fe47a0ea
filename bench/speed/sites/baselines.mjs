// Hand-written scripts, on kept-alive connections and without checks. `usual` is what the documentation leads to: the
// JSON API at its largest page size, or else a parser. `tuned` is the fastest that we could write, where that differs.
import { URLSearchParams } from 'node:url';
import { compile, selectAll, selectOne } from 'css-select';
import { textContent } from 'domutils';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { request } from 'undici';

const query = (values) => new URLSearchParams(values).toString();

/** The rows of a JSON list whose Link header names its next page. */
async function allRows(first) {
  const rows = [];
  for (let url = first; url;) {
    const { headers, body } = await request(url);
    rows.push(...(await body.json()));
    url = /<([^>]+)>; rel="next"/.exec(headers.link ?? '')?.[1];
  }
  return rows;
}

const gitea = {
  site: 'gitea',
  id: 'list_issues',
  title: "Gitea's list_issues",
  scriptsFor: (origin) => ({
    async usual({ repo, state }) {
      // 50 is the most that it serves.
      const url = `${origin}/api/v1/repos/acme/${repo}/issues?${query({ state, type: 'issues', limit: 50 })}`;
      return (await allRows(url)).map(({ number, title }) => ({ number, title }));
    },
  }),
  browse: (page, origin, { repo, state }) => page.readPages(`${origin}/acme/${repo}/issues?state=${state}`, 'Next'),
};

const [RESULT, TITLE, HITS] = ['div.search_fullpage_result', 'a.wikilink1', 'span.hits'].map((css) => compile(css));
const RESULT_PATTERN = /"search_fullpage_result">.*?<a [^>]*>([^<]*)<.*?"hits">(\d+)/gs;
const ENTITIES = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#039;': "'" };
const searchAddress = (origin, word) => `${origin}/doku.php?${query({ do: 'search', q: word })}`;
const search = async (origin, word) => (await request(searchAddress(origin, word))).body.text();

/** Its remote API is off by default, so the page is the only source. */
const dokuwiki = {
  site: 'dokuwiki',
  id: 'search_pages',
  title: "DokuWiki's search_pages",
  scriptsFor: (origin) => ({
    usual: async ({ word }) =>
      selectAll(RESULT, parse(await search(origin, word), { treeAdapter: adapter })).map((result) => ({
        title: textContent(selectOne(TITLE, result)),
        hits: parseInt(textContent(selectOne(HITS, result))),
      })),
    tuned: async ({ word }) =>
      [...(await search(origin, word)).matchAll(RESULT_PATTERN)].map(([, title, hits]) => ({
        title: title.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity]),
        hits: Number(hits),
      })),
  }),
  browse: (page, origin, { word }) => page.readPages(searchAddress(origin, word)),
};

/** Read once, so that neither a script nor the browser spends a request on a port's id. */
const portIds = new Map();
/** An array spares Datasette the count and the facets. */
const LEAST = '_shape=array&_label=vessel&_col=reference&_col=cargo&_col=vessel&_col=weight_kg';
const filterOf = ({ port, status }) => query({ port: portIds.get(port), status });
const shipmentOf = ({ reference, cargo, vessel, weight_kg }) => ({ reference, cargo, vessel: vessel.label, weight_kg });

const datasette = {
  site: 'datasette',
  id: 'shipments_by_port',
  title: "Datasette's shipments_by_port",
  async scriptsFor(origin) {
    for (const { name, id } of await allRows(`${origin}/freight/ports.json?_shape=array`)) portIds.set(name, id);
    const addressOf = (input) => `${origin}/freight/shipments.json?${filterOf(input)}&_size=max`;
    return {
      async usual(input) {
        const rows = [];
        for (let url = `${addressOf(input)}&_labels=on`; url;) {
          const page = await (await request(url)).body.json();
          rows.push(...page.rows.map(shipmentOf));
          url = page.next_url;
        }
        return rows;
      },
      tuned: async (input) => (await allRows(`${addressOf(input)}&${LEAST}`)).map(shipmentOf),
    };
  },
  browse: (page, origin, input) => page.readPages(`${origin}/freight/shipments?${filterOf(input)}`, 'Next page'),
};

export const BASELINES = [gitea, dokuwiki, datasette];
