import { type JsonObject, type Row, type ToolDefinition, type ToolError, UnprovedSpelling } from '#recipes';
import { isFatal } from './prober.js';
import { rowsNotIn } from '../values/compare.js';
import { withSession } from '../session/with-session.js';
import type { BuildContext } from '../spec/types.js';

/** What one call gave. "Not found" and "no such choice" are no rows, like an empty list. */
export interface Outcome {
  rows: Row[];
  hasMore: boolean;
  requests: number;
  /** The input was refused, perhaps without asking the site. */
  isRefused?: boolean;
  /** The recipe leaves the input to the browser. */
  isUnproved?: boolean;
  error?: ToolError;
}

export type Caller = (input: JsonObject, limit?: number) => Promise<Outcome>;

/** A longer list is compared this far. */
export const ROWS_COMPARED = 300;

export function outcomeOfFailure(failure: unknown, signal: AbortSignal): Outcome {
  signal.throwIfAborted();
  if (isFatal(failure)) throw failure;
  const error = failure as ToolError;
  const isRefused = error.code === 'invalid_input';
  return {
    rows: [],
    hasMore: false,
    requests: 0,
    isRefused,
    isUnproved: UnprovedSpelling.isBehind(error),
    ...(!isRefused && error.code !== 'not_found' && { error }),
  };
}

/** Calls a tool as a user would, but without its fallback, and once for each input. */
export function callerOf(definition: ToolDefinition, { engine, network, sessions, signal }: BuildContext): Caller {
  const tool = engine.load(definition);
  const isTrial = !definition.checks;
  const call: Caller = async (input, limit = ROWS_COMPARED) => {
    try {
      const { result, meta } = await withSession(sessions, (session) =>
        tool.call(input, { network, session, signal, limit, series: tool, fallback: false, isTrial }),
      );
      return { rows: [result].flat(), hasMore: meta.hasMore ?? false, requests: meta.requests };
    } catch (error) {
      return outcomeOfFailure(error, signal);
    }
  };
  return call;
}

export function remembering(call: Caller): Caller {
  const outcomes = new Map<string, Promise<Outcome>>();
  return (input, limit) => {
    const key = JSON.stringify([input, limit]);
    if (!outcomes.has(key)) outcomes.set(key, call(input, limit));
    return outcomes.get(key)!;
  };
}

export function quote(value: JsonObject): string {
  const text = JSON.stringify(value);
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** How a recipe's rows differ from the browser's, if they do. */
export function difference(ours: Row[], shown: Row[], fields: string[]): string | undefined {
  const [extra] = rowsNotIn(ours, shown, fields);
  const [missing] = rowsNotIn(shown, ours, fields);
  if (!extra && !missing) return undefined;
  const counts =
    ours.length === shown.length ? [] : [`it gives ${ours.length} rows where the browser shows ${shown.length}`];
  return [
    ...counts,
    ...(missing ? [`it lacks ${quote(missing)}`] : []),
    ...(extra ? [`the browser does not show ${quote(extra)}`] : []),
  ].join('; ');
}
