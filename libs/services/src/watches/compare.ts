import { isDeepStrictEqual } from 'node:util';
import { surplus } from '#engine/values/compare';
import type { Row } from '#recipes';
import { inferKey } from './keys.js';
import { contentOf, groupByKey, keyOf } from '../domain/row-values.js';
import type { Changes, Snapshot, WatchSettings } from '../domain/watch.js';

/** Of the rows that have left a list that is cut short. */
const UNSEEN_ROWS_KEPT = 5000;
const LARGE = { rows: 5, share: 1 / 5 };

type Rules = Pick<WatchSettings, 'key' | 'ignore' | 'where'>;

export interface Comparison {
  changes: Changes;
  key: string[];
  /** What the next result is to be compared with. */
  baseline: Snapshot;
}

/** Why two results say nothing about each other, if they do not. */
export function obstacleTo(before: Snapshot, after: Snapshot, { key, where }: Rules): string | undefined {
  if (before.question !== after.question) return 'The input, login or limit has changed';
  if (before.site !== after.site) return "The tool's site has changed";
  const reshaped = reshapedFields(before, after);
  const isAllReshaped = reshaped.length > 0 && Object.keys(after.fields).every((field) => reshaped.includes(field));
  const isNeeded = [...key, ...where.map(({ field }) => field)].some((field) => reshaped.includes(field));
  return before.isRecord !== after.isRecord || isAllReshaped || isNeeded ? "The tool's output has changed" : undefined;
}

/**
 * Both results are seen by the present rules, so a new key or ignored field neither makes a change nor hides one.
 * A missing row that `isGone` does not confirm stays in the baseline, as do all that a cut list does not show.
 */
export function compare(
  before: Snapshot,
  after: Snapshot,
  rules: Rules,
  isGone: (row: Row) => boolean = () => true,
): Comparison {
  const reshaped = reshapedFields(before, after);
  const skipped = new Set([...rules.ignore, ...reshaped]);
  const isInferred = rules.key.length === 0 && !after.isRecord;
  const key = isInferred ? inferKey([before.rows, after.rows], skipped) : rules.key;
  const content = (row: Row): string => contentOf(row, skipped);
  const identity = (row: Row): string | undefined => (after.isRecord && key.length === 0 ? '' : keyOf(row, key));

  const changes = pairUp(
    surplus(before.rows, after.rows, content),
    surplus(after.rows, before.rows, content),
    identity,
  );

  const slidIn = rowsPastOldEdge(before, after, (row) => identity(row) ?? content(row));
  const isDeleted = (row: Row): boolean => after.cutAt === undefined && isGone(row);
  // A row of another shape would later differ from itself.
  const unseen = reshaped.length > 0 ? [] : changes.deleted.filter((row) => !isDeleted(row));
  return {
    changes: {
      created: changes.created.filter((row) => !slidIn.has(row)),
      updated: changes.updated,
      deleted: changes.deleted.filter(isDeleted),
    },
    key,
    baseline: { ...after, rows: [...after.rows, ...unseen.slice(0, UNSEEN_ROWS_KEPT)] },
  };
}

/** A list that moves while its pages are read loses a row between two of them, or has it on both. */
export function mayBeTorn({ rows }: Snapshot, { created, deleted }: Changes): boolean {
  if (deleted.length > 0) return true;
  if (created.length === 0) return false;
  const alike = groupByKey(rows, (row) => contentOf(row));
  return created.some((row) => (alike.get(contentOf(row))?.length ?? 0) > 1);
}

/** A change of so many rows could as well be one spoiled answer. */
export function isLarge(changed: number, { rows }: Snapshot): boolean {
  return changed > 0 && changed >= Math.min(LARGE.rows, rows.length * LARGE.share);
}

/** How many of the changes an earlier reading did not find too. Values may tick, so it is enough that a row changed in both. */
export function countUnconfirmed(changes: Changes, earlier?: Changes): number {
  const gone = new Set(earlier?.deleted);
  const edited = new Set(earlier?.updated.map(({ before }) => before));
  return (
    changes.deleted.filter((row) => !gone.has(row)).length +
    changes.updated.filter(({ before }) => !edited.has(before)).length +
    Math.max(0, changes.created.length - (earlier?.created.length ?? 0))
  );
}

/** A row is updated when it is the only one of its key that went, and the only one that came. */
function pairUp(went: Row[], came: Row[], identity: (row: Row) => string | undefined): Changes {
  const wentByKey = groupByKey(went, identity);
  const updated = [...groupByKey(came, identity)].flatMap(([key, [after, ...moreAfter]]) => {
    const [before, ...moreBefore] = wentByKey.get(key) ?? [];
    return before && after && moreBefore.length + moreAfter.length === 0 ? [{ before, after }] : [];
  });
  const paired = new Set(updated.flatMap(({ before, after }) => [before, after]));
  const isUnpaired = (row: Row): boolean => !paired.has(row);
  return { created: came.filter(isUnpaired), updated, deleted: went.filter(isUnpaired) };
}

/**
 * What now follows the rows of a list that was cut short was there before, out of sight. Its last row alone does not
 * mark that place: in a list that is sorted by the latest edit, it can move ahead of a new one.
 */
function rowsPastOldEdge(before: Snapshot, after: Snapshot, identity: (row: Row) => string): Set<Row> {
  const shown = before.rows.slice(0, before.cutAt ?? 0).map(identity);
  const edge = shown.at(-1);
  if (edge === undefined) return new Set();
  const now = after.rows.map(identity);
  if (!now.includes(edge)) return new Set();
  const wasShown = new Set(shown);
  return new Set(after.rows.slice(now.findLastIndex((each) => wasShown.has(each)) + 1));
}

/** The fields that a new version of the tool has added, dropped or given another type. */
function reshapedFields({ fields: before }: Snapshot, { fields: after }: Snapshot): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].filter((name) => before[name] !== after[name]);
}
