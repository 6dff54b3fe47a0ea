import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, summaryFor, takesSameInputs } from './version-shape.js';
import type { AnyDefinition, AnyVersion, Change, Version, VersionReason } from './version.js';

// Each function takes a tool's versions, newest first.

const WORDING = ['title', 'summary'] as const;

/**
 * What may come between the start of a job and its version. The new words are taken over. The call that gave a user
 * reason to correct may have started a heal too, which has ended first.
 */
const MAY_COME_BETWEEN: Partial<Record<Change['reason'], VersionReason[]>> = {
  correction: ['summary', 'heal'],
  field: ['summary'],
};

export interface Restoration {
  definition: AnyDefinition;
  /** The fields that are dropped or get another type. */
  lostFields: string[];
  /** What changes besides the recipe, in sentences. */
  effects: string[];
}

/** The version that brought the edit which the one in use still holds, and which a build would not repeat. */
export function editBehind(versions: Version[]): Version | undefined {
  const [latest] = versions;
  // A rewording and a roll-back work as an earlier version did.
  const origin = latest && versions.findLast(({ definition }) => worksAlike(definition, latest.definition));
  // A heal and a correction change the fewest steps.
  if (origin?.reason === 'heal' || origin?.reason === 'correction')
    return editBehind(versions.filter(({ number }) => number < origin.number));
  return origin?.reason === 'import' && origin.number > 1 ? origin : undefined;
}

/** Whether a job may publish over the version in use. */
export function mayFollow({ reason, basedOn }: Pick<Change, 'reason' | 'basedOn'>, versions: Version[]): boolean {
  const at = versions.findIndex(({ id }) => id === basedOn);
  return at >= 0 && versions.slice(0, at).every((later) => MAY_COME_BETWEEN[reason]?.includes(later.reason));
}

/** What a roll-back publishes. Wording that the operator has chosen since stays, unless nothing else would change. */
export function restorationOf(earlier: AnyVersion, versions: AnyVersion[]): Restoration {
  const active = versions[0]!;
  const [now, definition] = [active.definition, { ...earlier.definition }];
  if (!worksAlike(now, definition)) {
    if (isReworded('title', earlier, versions)) definition.title = now.title;
    if (isReworded('summary', earlier, versions)) definition.summary = summaryFor(definition, now);
  }
  const [before, after] = [fieldsOf(now), fieldsOf(definition)];
  const lostFields = Object.keys(before).filter((name) => !isDeepStrictEqual(before[name], after[name]));
  const untaught = (now.corrections ?? []).filter(
    (each) => !definition.corrections?.some((kept) => isDeepStrictEqual(kept, each)),
  ).length;
  const effects = [
    ...lostFields.map(
      (name) => `The field "${name}" ${Object.hasOwn(after, name) ? 'has its earlier type' : 'is dropped'}.`,
    ),
    ...(takesSameInputs(now, definition) ? [] : ['It takes the earlier inputs.']),
    ...(untaught === 0 ? [] : [`${untaught === 1 ? 'A correction is' : `${untaught} corrections are`} taken back.`]),
    ...WORDING.flatMap((part) => (definition[part] === now[part] ? [] : `The ${part} changes with it.`)),
    ...(earlier.loginId === active.loginId ? [] : ['It has the earlier login.']),
  ];
  return { definition, lostFields, effects };
}

/** A build since then may have made another tool of it, which the new words describe. */
function isReworded(part: (typeof WORDING)[number], earlier: AnyVersion, versions: AnyVersion[]): boolean {
  const present = versions[0]!.definition;
  const since = versions.filter(({ number }) => number > earlier.number);
  const at = since.findIndex(
    ({ reason, definition }, index) =>
      reason === 'summary' && definition[part] !== versions[index + 1]!.definition[part],
  );
  const chosen = since[at]?.definition;
  if (!chosen || (part === 'title' ? chosen.title : summaryFor(present, chosen)) !== present[part]) return false;
  return !since.slice(at).some(({ reason }) => reason === 'build') && takesSameInputs(earlier.definition, chosen);
}

function worksAlike(a: AnyDefinition, b: AnyDefinition): boolean {
  return isDeepStrictEqual({ ...a, title: '', summary: '' }, { ...b, title: '', summary: '' });
}
