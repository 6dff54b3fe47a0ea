import type { Row, ToolDefinition } from '#recipes';
import { type Caller, callerOf } from '../probe/calls.js';
import { listPartOf } from '../probe/list-part.js';
import type { BuildContext } from '../spec/types.js';
import { sameValue } from '../values/compare.js';
import { narrowedTo } from '../verify/own-pages.js';
import type { Memories } from './memories.js';

const MOST_OPENED = { inAll: 10, ofOneList: 5 };

/**
 * Calls a tool to compare it with its old results. Opening a record may mark it, so of a list's rows only a few are
 * opened, and only those that an earlier call has opened. The others lack the fields of their own pages.
 */
export function sparingCallerOf(tool: ToolDefinition, memories: Memories, context: BuildContext): Caller {
  const part = listPartOf({ ...tool, fallback: undefined });
  if (!part) return callerOf(tool, context);
  const list = callerOf(part.tool, context);
  const keys = memories.keys.filter((field) => !part.details.includes(field)).slice(0, 1);
  let left = MOST_OPENED.inAll;

  return async (input, limit) => {
    const listed = await list(input, limit);
    const isOld = (row: Row): boolean =>
      !!memories.of(input)?.rows.some((old) => keys.every((key) => sameValue(old[key], row[key])));
    const rows = [...listed.rows];
    for (const row of rows.filter(isOld).slice(0, Math.min(MOST_OPENED.ofOneList, left))) {
      left--;
      const opened = await callerOf(narrowedTo(row, tool), context)(input, 1);
      if (opened.error) return opened;
      rows[rows.indexOf(row)] = opened.rows[0] ?? row;
    }
    return { ...listed, rows };
  };
}
