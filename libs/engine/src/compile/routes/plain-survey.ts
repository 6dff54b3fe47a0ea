import type { Page, Strategy } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Exchange } from '../../net/types.js';
import { firstPageByRequest } from '../../paging/first-request.js';
import { rowTexts } from '../../paging/rows.js';
import { inputsThatMatter, type HttpRoute, type Trial } from '../../probe/prober.js';
import { locate } from '../../solve/locate.js';
import { coverage, type Layout } from '../../solve/types.js';
import { withSessionChecks } from '../signed-in.js';
import { DeadEnd, Unrepeated, type Study } from '../../probe/study.js';
import type { BrowserVisit } from './browser-survey.js';
import { httpRoutes } from './http-routes.js';
import { whyUnrepeated } from './unrepeated.js';
import type { Source } from './sources.js';

/** A request that gives the sample without a browser, and the first pages that it gives for other inputs. */
export interface PlainSurvey {
  route: HttpRoute;
  exchange: Exchange;
  layouts: Layout[];
  /** The example's comes first. */
  firstPages: Trial[];
  unmatched: Trial[];
}

export function strategyOf({ exchange, layouts, isOfficial }: Source): Strategy {
  if (isOfficial) return 'official_api';
  const [{ shape }] = layouts as [Layout];
  return exchange.kind === 'data' && shape.op === 'map' && !shape.embedded ? 'http_replay' : 'html_fetch';
}

function layoutsLike([model]: Layout[], page: Page | undefined, { task, returns }: Study): Layout[] {
  const found = page ? locate(page, task, returns) : [];
  return found.filter((layout) => layout.shape.op === model!.shape.op && coverage(layout) >= coverage(model!));
}

/** Finds the least that must be sent to get the source's answer in a fresh session, and tries it on other inputs. */
export async function surveySource(source: Source, study: Study, visit?: BrowserVisit): Promise<PlainSurvey> {
  const { prober, task, probes } = study;
  let reason: string | undefined;
  for (const bare of httpRoutes(source.exchange, study, visit?.exchanges ?? [])) {
    const sampled = await withSessionChecks({ ...bare, strategy: strategyOf(source) }, pageOf(source.exchange), study);
    const again = await prober.observe(sampled, task.inputs);
    const layouts = layoutsLike(source.layouts, again.pages[0], study);
    reason = `sent again outside the browser, ${again.error ? 'it fails: ' : ''}${whyUnrepeated(again, source.exchange.url, 'its answer lacks the sample')}`;
    if (layouts.length === 0) continue;

    const shown = visit && rowTexts(visit.layout.shape, visit.example.pages[0]);
    const isFirst = study.returns === 'record' || source.isOfficial || source.isFollowUp;
    const route = isFirst
      ? sampled
      : await firstPageByRequest(sampled, source.exchange, layouts[0]!.shape, shown, study);
    const example = await prober.observe(route, task.inputs);
    const others = await prober.observeAll(route, inputsThatMatter(route, probes.study, task.inputs));
    const unmatched = await prober.observeAll(route, inputsThatMatter(route, probes.unmatched, task.inputs));
    return {
      route,
      exchange: source.exchange,
      layouts,
      firstPages: [example, ...others.filter(({ error }) => !error)],
      unmatched,
    };
  }
  throw reason ? new Unrepeated(reason) : new DeadEnd('its request cannot be written as a recipe');
}
