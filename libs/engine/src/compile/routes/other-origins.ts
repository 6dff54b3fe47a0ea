import type { ToolDefinition } from '#recipes';
import { isAnswered, pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import type { Exchange } from '../../net/types.js';
import { locate } from '../../solve/locate.js';
import type { Layout } from '../../solve/types.js';
import type { Returns, Task } from '../../spec/task.js';
import { unique } from '../../values/text.js';

/** A shorter text may be in any answer. */
const SHORTEST_SOUGHT = 4;
const MOST_NAMED = 20;

/** The origins that a site's pages asked, by what came of it. */
export interface OtherOrigins {
  /** Their answers hold the sample. */
  withRows: string[];
  /** The sample was shown while they left a request open, and none of their answers holds it. */
  unawaited: string[];
  /** All but the unawaited. */
  asked: string[];
}

function holdsSample(exchange: Exchange, task: Task, returns: Returns): boolean {
  if (!isAnswered(exchange)) return false;
  const texts = task.sample
    .flatMap((row) => Object.values(row))
    .filter((value): value is string => typeof value === 'string' && value.length >= SHORTEST_SOUGHT);
  // The rows may come in a form that only the page's script can read.
  const isSpelledOut = texts.filter((text) => exchange.body.includes(text)).length * 2 > texts.length;
  const isMost = ({ sightings, fields }: Layout): boolean =>
    sightings.length >= task.sample.length && fields.length * 2 >= task.fields.length;
  return isSpelledOut || locate(pageOf(exchange), task, returns).some(isMost);
}

/** `approach` ends where the browser shows the sample, if `isShown`. */
export function otherOriginsOf(approach: Moment[], task: Task, returns: Returns, isShown: boolean): OtherOrigins {
  const originOf = ({ url }: Exchange): string => new URL(url).origin;
  const foreign = approach.flatMap(({ exchanges }) => exchanges).filter((each) => originOf(each) !== task.site);
  const withRows = unique(foreign.filter((each) => holdsSample(each, task, returns)).map(originOf));
  const holding = new Set(foreign.filter(({ wasLeftOpen }) => wasLeftOpen).map(originOf));
  const unawaited = unique(foreign.filter(({ status }) => status === 0).map(originOf))
    .filter((origin) => isShown && holding.has(origin) && !withRows.includes(origin))
    .slice(0, MOST_NAMED);
  const asked = unique(foreign.map(originOf)).filter((origin) => !unawaited.includes(origin));
  return { withRows: withRows.slice(0, MOST_NAMED), unawaited, asked };
}

/** A browser then waits for the API that brings the rows and minds its failures, as it does with the site's own. */
export function withOtherOrigins(tool: ToolDefinition, { withRows, unawaited }: OtherOrigins): ToolDefinition {
  if (tool.recipe.strategy !== 'browser_script' && !tool.fallback) return tool;
  return { ...tool, origins: unique([...tool.origins, ...withRows]), ...(unawaited.length > 0 && { unawaited }) };
}
