// What someone who knows each application well would write: kept-alive connections, the least to ask for, no checks.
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
  scriptFor:
    (origin) =>
    async ({ repo, state }) => {
      // 50 is the most that it serves.
      const url = `${origin}/api/v1/repos/acme/${repo}/issues?${query({ state, type: 'issues', limit: 50 })}`;
      return (await allRows(url)).map(({ number, title }) => ({ number, title }));
    },
  browse: (page, origin, { repo, state }) => page.readPages(`${origin}/acme/${repo}/issues?state=${state}`, 'Next'),
};

const [RESULT, TITLE, HITS] = ['div.search_fullpage_result', 'a.wikilink1', 'span.hits'].map((css) => compile(css));
const searchAddress = (origin, word) => `${origin}/doku.php?${query({ do: 'search', q: word })}`;

/** Its remote API is off by default, so the page is the only source. */
const dokuwiki = {
  site: 'dokuwiki',
  id: 'search_pages',
  title: "DokuWiki's search_pages",
  scriptFor:
    (origin) =>
    async ({ word }) => {
      const { body } = await request(searchAddress(origin, word));
      return selectAll(RESULT, parse(await body.text(), { treeAdapter: adapter })).map((result) => ({
        title: textContent(selectOne(TITLE, result)),
        hits: parseInt(textContent(selectOne(HITS, result))),
      }));
    },
  browse: (page, origin, { word }) => page.readPages(searchAddress(origin, word)),
};

/** Read once, so that neither the script nor the browser spends a request on a port's id. */
const portIds = new Map();
/** An array spares Datasette the count and the facets. */
const SHIPMENT_FORM = '_shape=array&_size=max&_label=vessel&_col=reference&_col=cargo&_col=vessel&_col=weight_kg';

const datasette = {
  site: 'datasette',
  id: 'shipments_by_port',
  title: "Datasette's shipments_by_port",
  async scriptFor(origin) {
    for (const { name, id } of await allRows(`${origin}/freight/ports.json?_shape=array`)) portIds.set(name, id);
    return async ({ port, status }) => {
      const url = `${origin}/freight/shipments.json?${query({ port: portIds.get(port), status })}&${SHIPMENT_FORM}`;
      const rows = await allRows(url);
      return rows.map(({ reference, cargo, vessel, weight_kg }) => ({
        reference,
        cargo,
        vessel: vessel.label,
        weight_kg,
      }));
    };
  },
  browse: (page, origin, { port, status }) =>
    page.readPages(`${origin}/freight/shipments?${query({ port: portIds.get(port), status })}`, 'Next page'),
};

export const BASELINES = [gitea, dokuwiki, datasette];
