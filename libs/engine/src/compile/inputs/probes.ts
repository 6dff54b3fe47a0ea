import { textOf, type Json, type JsonObject, type Page, type Place } from '#recipes';
import { leavesOf } from '../../page/json-leaves.js';
import type { Probes } from '../../probe/types.js';
import { unmatchedInputs } from '../../values/unmatched.js';
import type { Task } from '../../spec/task.js';
import { asText, spread, unique } from '../../values/text.js';
import type { Binding } from '../../request/binding.js';
import { mayChangeSomething } from '../../net/safety.js';
import { daysAfter, isIsoDay, ISO_DAY } from '../../values/days.js';
import { omissionsOf } from '../../spec/inputs.js';
import { datesIn } from '../../solve/values/dates.js';
import { readAll } from '../../solve/proposals.js';
import { bodyOf } from '../../page/dom.js';

const PLACES_READ = 200;
const NEARBY = [1, -1, 2, -2, 5, -5];
const DAYS_AWAY = [1, -1, -13, 7, 20, -31, -190];
const PAGES_READ = 3;
const TEXT_READ = 10_000;
const SCALES = [0.9, 0.75, 1.04, 0.5, 0.25, 0.1];

function textOfPlace({ nodes, json }: Place): string {
  return nodes
    ? textOf(nodes)
    : leavesOf(json ?? null)
        .map(({ value }) => (typeof value === 'string' ? value : ''))
        .join(' ');
}

/** In any script, the commonest letter of the rows finds the longest list. */
function commonestLetter(places: Place[]): string {
  const counts = new Map<string, number>();
  for (const place of spread(places, PLACES_READ)) {
    for (const letter of textOfPlace(place).match(/[\p{Ll}\p{Lo}]/gu) ?? [])
      counts.set(letter, (counts.get(letter) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 'e';
}

/** Common words find long lists, rare ones single hits, and words beyond ASCII test the encoding. */
function searchWords(example: string, places: Place[]): string[] {
  const counts = new Map<string, number>();
  for (const place of places) {
    const words = textOfPlace(place).match(/\p{Lo}{2,}|\p{L}{3,}/gu) ?? [];
    for (const word of unique(words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const ranked = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([word]) => word)
    .filter((word) => word.toLowerCase() !== example.toLowerCase())
    // A word in every row is a label of the page's, not data.
    .filter((word) => places.length < 4 || counts.get(word)! < places.length);
  const foreign = ranked.filter((word) => /[^ -~]/.test(word));
  const rarest = ranked.slice(-4);
  return unique([
    commonestLetter(places),
    ...ranked.slice(0, 3),
    ...foreign.slice(0, 3),
    ...rarest,
    ...spread(ranked, 8),
  ]);
}

/** Most of the rows have the text, as the hits of a search do. */
function isFoundIn(places: Place[], text: string): boolean {
  const rows = spread(places, PLACES_READ);
  const hits = rows.filter((place) => textOfPlace(place).toLowerCase().includes(text.toLowerCase()));
  return hits.length > Math.max(1, rows.length / 2);
}

/** The days that the pages may show, in ISO form. Most are days on which there are rows. */
export function daysShown(pages: Page[]): string[] {
  const days = pages.slice(-PAGES_READ).flatMap((page) => {
    const text = textOf(bodyOf(page)).slice(0, TEXT_READ);
    return datesIn(text).flatMap(({ start, end, formats }) =>
      formats.flatMap((from) =>
        readAll({ path: '$', transforms: [{ op: 'date', from, to: ISO_DAY }] }, [
          { page, json: text.slice(start, end) },
        ]),
      ),
    );
  });
  return unique(days.filter(isIsoDay));
}

function valuesFor(binding: Binding, example: Json, places: Place[], count: number): Json[] {
  if (typeof example === 'boolean') return [!example];
  if (Array.isArray(example)) {
    const others = valuesFor(binding, example[0]!, places, count).filter((value) => !example.includes(value));
    const mixed = others.map((value, at) => (at % 2 === 0 ? [value, others[at + 1] ?? example[0]!] : [value]));
    return [...(example.length > 1 ? example.map((value) => [value]) : []), ...mixed];
  }
  if (isIsoDay(example) && !binding.lookup) {
    const pages = unique(places.map(({ page }) => page));
    const shown = [...binding.alternatives.filter(isIsoDay), ...daysShown(pages)];
    const near = DAYS_AWAY.map((days) => daysAfter(example, days));
    return unique([...spread(unique(shown), count / 2), ...near]).filter((day) => day !== example);
  }
  if (typeof example === 'number') {
    const seen = binding.alternatives
      .filter((value) => value.trim() !== '')
      .map(Number)
      .filter(Number.isFinite);
    const made = [...NEARBY.map((step) => example + step), ...SCALES.map((scale) => Math.round(example * scale))];
    const near = binding.isTyped ? made.toReversed() : made;
    return unique([...spread(seen, count / 2), ...(binding.lookup ? [] : near.filter((value) => value > 0))]).filter(
      (value) => value !== example,
    );
  }
  // What is not typed becomes an address or a click, and "Sign out" may stand in the same menu.
  const harmless = binding.alternatives.filter(
    (value) => binding.isTyped || !mayChangeSomething(new URL(`http://site/${encodeURIComponent(value)}`), value),
  );
  const awkward = harmless.filter((value) => /[^\w -]/.test(value));
  const offered = unique([...spread(awkward, 3), ...spread(harmless, count)]);
  const needsWords = binding.isTyped
    ? offered.length < count / 2
    : binding.isInStartQuery && offered.length === 0 && isFoundIn(places, asText(example));
  return unique([...offered, ...(needsWords ? searchWords(asText(example), places) : [])]);
}

/** `evidence` holds inputs on which an earlier attempt failed. */
export function planProbes(
  task: Task,
  bindings: Binding[],
  places: Place[],
  count: number,
  evidence: JsonObject[],
): Probes {
  const isEvidence = (input: JsonObject): boolean =>
    evidence.some((other) => JSON.stringify(other) === JSON.stringify(input));
  const omissions = omissionsOf(task).filter((input) => !isEvidence(input));
  const probes: Probes = { study: [...evidence, ...omissions], unused: [], unmatched: unmatchedInputs(task.inputs) };
  const each = Math.max(6, Math.ceil(count / Math.max(1, bindings.length)));
  for (const binding of unique(bindings, ({ input }) => input)) {
    const example = task.inputs[binding.input]!;
    const inputs = valuesFor(binding, example, places, each)
      .slice(0, each)
      .map((value) => ({ ...task.inputs, [binding.input]: value }));
    for (const [index, input] of inputs.filter((input) => !isEvidence(input)).entries()) {
      const isKeptBack = index % 3 === 1 || inputs.length === 1;
      (isKeptBack ? probes.unused : probes.study).push(input);
    }
  }
  return probes;
}
