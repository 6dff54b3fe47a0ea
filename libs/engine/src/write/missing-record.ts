import type { JsonObject, Step } from '#recipes';
import { refersTo } from '../runtime/steps/references.js';
import { escapeRegExp } from '../values/text.js';
import type { Plan } from './plan.js';

/** What a step opens or picks, as against what it enters. */
function leadOf(step: Step): unknown {
  if (step.op === 'lookup') return step.refresh?.map(leadOf);
  if (step.op === 'click') return step.target;
  return step.op === 'http' || step.op === 'goto' ? [step.url, step.query] : null;
}

/** The inputs that say which record, and are not themselves written. */
export function keysOf({ before, legs }: Plan, input: JsonObject): string[] {
  const leads = [...before, legs[0].write].map(leadOf);
  const picks = before.flatMap((step) =>
    step.op === 'lookup' && refersTo(leads, `vars\\.${step.as}`) ? step.input : [],
  );
  return Object.keys(input).filter((name) => picks.includes(name) || refersTo(leads, `input\\.${escapeRegExp(name)}`));
}

/** The input with the example's record in the place of its own. Undefined if it names no other record. */
export function withExampleKeys(
  { before }: Plan,
  input: JsonObject,
  [example = {}]: readonly JsonObject[],
): { input: JsonObject; keys: string[] } | undefined {
  const leads = before.map(leadOf);
  const keys = Object.keys(example).filter(
    (name) => input[name] !== example[name] && refersTo(leads, `input\\.${escapeRegExp(name)}`),
  );
  if (keys.length === 0) return undefined;
  return { input: { ...input, ...Object.fromEntries(keys.map((name) => [name, example[name]!])) }, keys };
}

/** The write's address names a record that no step before it has found. */
export function isAddressedByInput({ before, legs }: Plan): boolean {
  return refersTo(leadOf(legs[0].write), 'input') && !refersTo(before.map(leadOf), 'input');
}
