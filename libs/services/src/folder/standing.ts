import { isDeepStrictEqual } from 'node:util';
import { isObject, own } from '#recipes';

/**
 * `ahead`: it has changed here and not in the folder, as by a heal. `conflict`: it has changed in both. `extra`: only
 * this environment has it.
 */
export const ACTIONS = ['same', 'add', 'change', 'remove', 'ahead', 'conflict', 'extra'] as const;
export type Action = (typeof ACTIONS)[number];

/** `agreed` is the file when the folder and this environment were last alike. */
export function standingOf(file: object, here: object | undefined, agreed: object | undefined): Action {
  if (!here) return 'add';
  if (isDeepStrictEqual(file, here)) return 'same';
  if (agreed && hasChanges(file, agreed, here)) return 'change';
  return isDeepStrictEqual(file, agreed) ? 'ahead' : 'conflict';
}

/** Whether the file has all that has changed here, so that applying it undoes nothing. */
function hasChanges(file: unknown, agreed: unknown, here: unknown): boolean {
  if (isDeepStrictEqual(here, agreed) || isDeepStrictEqual(here, file)) return true;
  const all = [file, agreed, here];
  if (all.every(Array.isArray) && all.every(({ length }) => length === all[0]!.length))
    return all[0]!.every((each, at) => hasChanges(each, all[1]![at], all[2]![at]));
  if (!isObject(file) || !isObject(agreed) || !isObject(here)) return false;
  return Object.keys({ ...agreed, ...here }).every((key) =>
    hasChanges(own(file, key), own(agreed, key), own(here, key)),
  );
}
