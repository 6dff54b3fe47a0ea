import { setTimeout as sleep } from 'node:timers/promises';
import type { Json, JsonObject } from '#recipes';
import { asText, isBlank } from '../../values/text.js';
import { isSameValue } from '../present.js';
import { essence } from './tone.js';
import { type Attempt, type Finding, unknown, written } from './types.js';
import { viewOf } from './view.js';

/** A site may show a change a moment after it has accepted it. */
export const CATCH_UP_MS = 700;

/** The site has stored the value in its own way: trimmed, in another case, as a slug, with decimals, or at midnight. */
export function isRewritten(stored: Json | undefined, given: Json | undefined): boolean {
  const [a, b] = [asText(stored).replace(/[ T]00:00(:00(\.0+)?)?Z?$/, ''), asText(given)];
  const isNumeric = [a, b].every((text) => text.trim() !== '' && !Number.isNaN(Number(text)));
  const plain = (text: string): string => essence(text.normalize('NFKD').replace(/\p{M}/gu, ''));
  return isNumeric ? Number(a) === Number(b) : plain(a) !== '' && plain(a) === plain(b);
}

/** The page that the write led to shows the value, outside its forms and messages. */
export function isOnLanding(value: Json | undefined, { page }: Finding, attempt: Attempt): boolean {
  if (!page?.text.trimStart().startsWith('<') || page.url === attempt.url) return false;
  return viewOf(page, { ...attempt, values: [asText(value)] }).counts.some((count) => count > 0);
}

export interface Edit {
  input: JsonObject;
  /** What the record held. */
  before: JsonObject;
  /** What it holds now; undefined if it cannot be read, as after a change of its name. */
  look(): Promise<JsonObject | undefined>;
}

/** Holds the site's answer to what the record has when it is read again. */
export async function judgeEdit(finding: Finding, attempt: Attempt, edit: Edit): Promise<Finding> {
  const { input, before } = edit;
  const changed = Object.keys(before).filter((name) => !isSameValue(before[name], input[name]));
  if (changed.length === 0 || finding.outcome === 'rejected' || finding.isUnfinished) return finding;
  const hasMoved = (now: JsonObject, name: string): boolean => name in now && !isSameValue(now[name], before[name]);
  const hasAll = (now?: JsonObject): boolean =>
    now !== undefined &&
    changed.every(
      (name) => hasMoved(now, name) && (isSameValue(now[name], input[name]) || isRewritten(now[name], input[name])),
    );
  // A field that was empty may be one for a remark, which is empty again afterwards.
  const lostIn = (now?: JsonObject): string[] =>
    changed.filter(
      (name) =>
        now !== undefined &&
        name in now &&
        !hasMoved(now, name) &&
        !isBlank(before[name]) &&
        !isRewritten(before[name], input[name]) &&
        !isOnLanding(input[name], finding, attempt),
    );

  const now = await edit.look();
  const { page, message } = finding;
  if (finding.outcome === 'unknown') {
    if (lostIn(now).length > 0) return { ...finding, isPartial: true };
    // A site shows a refused input once, and may keep one as a draft after a complaint.
    const mayBeDraft = page?.status === 200 && !finding.isSilent && page.text.trimStart().startsWith('<');
    return !mayBeDraft && hasAll(now) && hasAll(await edit.look()) ? written(READ_BACK, { page }) : finding;
  }
  if (hasAll(now)) return written(READ_BACK, { page, message });
  if (lostIn(now).length === 0) return finding;
  await sleep(CATCH_UP_MS);
  const lost = lostIn(await edit.look());
  if (lost.length === 0) return finding;
  const evidence = `${finding.evidence}, but the record still has its old ${lost.join(' and ')}`;
  return unknown(evidence, { page, message, isPartial: true });
}

const READ_BACK = 'the record has the new values when it is read back';
