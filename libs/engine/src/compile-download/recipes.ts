import type { Download, HttpStep, Recipe, Step } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import { withLookups } from '../compile/inputs/bind.js';
import { browserRoutes } from '../compile/routes/browser-routes.js';
import { httpRoutes } from '../compile/routes/http-routes.js';
import { expectation } from '../compile/signed-in.js';
import { withoutFragment } from '../net/addresses.js';
import type { Exchange } from '../net/types.js';
import { signOutControl } from '../page/sign-in-signs.js';
import type { Study } from '../probe/study.js';
import { unique } from '../values/text.js';
import { linkWays, mayBeOfRecord } from './links.js';
import type { DownloadCapture } from './types.js';

const FILE_STEP: HttpStep = { op: 'http', url: '{{vars.file.url}}' };
const MAX_HOPS = 4;

export interface Way {
  recipe: Recipe;
  carries: string[];
  /** Its request has a constant that may name the example's record or file. */
  isDoubtful?: boolean;
}

function constantsOf({ url, query, form, multipart, json }: HttpStep): string[] {
  const values =
    JSON.stringify([query, form, multipart, json]).match(/(?<=[:[,])(?:"(?:[^"\\]|\\.)*"|[\d.]+)(?!:)/g) ?? [];
  const segments = url.replace(/^https?:\/\/[^/]+/, '').split('/');
  return [...segments, ...values].map((text) => text.replace(/\{\{.*?\}\}|"/g, ''));
}

/** The recipes that may give the file for any input. */
export class Ways {
  private readonly download: Download;

  constructor(
    private readonly capture: DownloadCapture,
    private readonly study: Study,
  ) {
    const { mediaType, isDisguised } = capture.file;
    this.download = { mediaType, ...(isDisguised && { isDisguised }) };
  }

  /** The file's own request. */
  direct(): Way[] {
    const { request, file, by } = this.capture;
    if (!request) return [];
    const { study } = this;
    const last = study.approach.at(-1)!;
    const exchanges = [
      ...last.exchanges.filter(({ url, method }) => url !== request.url || method !== request.method),
      request,
    ];
    const approach = study.approach.with(-1, { ...last, exchanges });
    return httpRoutes(request, { ...study, approach }, []).map(({ lead, fetch, carries }) => ({
      recipe: { strategy: 'http_replay', steps: [...lead, { ...fetch, download: this.download }] },
      carries,
      // What the user typed as the address is theirs to vouch for.
      isDoubtful: by !== 'address' && constantsOf(fetch).some((text) => mayBeOfRecord(text, file.name)),
    }));
  }

  /** A page as it is served, and the links from there to the file. */
  linked(): Way[] {
    const { request, by } = this.capture;
    if (by !== 'link') return [];
    const onward = {
      steps: [{ ...FILE_STEP, download: { ...this.download, name: '{{vars.file.name}}' } }],
      carries: [],
    };
    return this.reaching(request!.url, this.study.approach.length - 1, 0, onward);
  }

  inBrowser(): Way[] {
    const { request, by, file, moments } = this.capture;
    const { study, download } = this;
    if (by === 'address') return [];
    const check = this.sessionCheck(pageOf(moments[0]!));
    const checked = (lead: Step[]): Step[] =>
      lead.toSpliced(lead.findIndex(({ op }) => op === 'goto') + 1, 0, ...check);
    const approach =
      by === 'action' ? moments.with(-1, { ...moments.at(-1)!, exchanges: [], url: moments.at(-2)!.url }) : moments;
    return browserRoutes({ ...study, approach }).flatMap(({ lead, carries }): Way[] => {
      const recipeOf = (steps: Step[]): Recipe => ({ strategy: 'browser_script', steps: checked(steps) });
      const last = lead.at(-1)!;
      if (by === 'action')
        return last.op === 'click' || last.op === 'press'
          ? [{ recipe: recipeOf(lead.with(-1, { ...last, download })), carries }]
          : [];
      const ending = { ...FILE_STEP, download: { ...download, name: '{{vars.file.name}}' } };
      return linkWays(pageOf(moments.at(-1)!), request!.url, 'file', study.task, file.name)
        .slice(0, 2)
        .map((link) => ({
          recipe: recipeOf([...lead, { op: 'read' }, link.step, ending]),
          carries: unique([...carries, ...link.carries]),
        }));
    });
  }

  /** A lapsed session may get a page that only lacks the link. */
  private sessionCheck(page: ReturnType<typeof pageOf>): Step[] {
    const present = this.study.prober.session && signOutControl(page);
    return present ? [expectation({ present })] : [];
  }

  /** Ways to an address that the page of a moment links to. Where that page's own address is the record's, they begin earlier. */
  private reaching(address: string, at: number, hops: number, onward: { steps: Step[]; carries: string[] }): Way[] {
    const { study, capture } = this;
    const isPage = (exchange: Exchange): boolean => exchange.kind !== 'data' && isAnswered(exchange);
    const opened = study.approach.findLastIndex(({ exchanges }, index) => index <= at && exchanges.some(isPage));
    const served = study.approach[opened]?.exchanges.filter(isPage).reverse() ?? [];
    const as = hops === 0 ? 'file' : `page${hops}`;
    return served.flatMap((exchange) => {
      const page = pageOf(exchange);
      return linkWays(page, address, as, study.task, capture.file.name).flatMap((link, rank): Way[] => {
        const steps = [...this.sessionCheck(page), link.step, ...onward.steps];
        const carries = unique([...link.carries, ...onward.carries]);
        const starts = httpRoutes(exchange, study, [])
          .slice(0, 2)
          .map(({ lead, fetch, carries: own }): Way => ({
            recipe: {
              strategy: 'html_fetch',
              steps: withLookups([...lead.filter(({ op }) => op !== 'lookup'), fetch, ...steps], study.bindings),
            },
            carries: unique([...own, ...carries]),
            isDoubtful: opened > 0 && constantsOf(fetch).some((text) => mayBeOfRecord(text, capture.file.name)),
          }));
        const href = study.approach[opened]!.control?.href ?? exchange.url;
        if (opened === 0 || hops === MAX_HOPS || rank > 0) return starts;
        const visit: HttpStep = { op: 'http', url: `{{vars.page${hops + 1}.url}}` };
        return [
          ...starts,
          ...this.reaching(withoutFragment(href), opened - 1, hops + 1, { steps: [visit, ...steps], carries }),
        ];
      });
    });
  }
}
