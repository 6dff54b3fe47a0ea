import type { Element } from 'domhandler';
import { type Json, type JsonObject, type Page, selectAll, textOf, queryOf } from '#recipes';
import { pageOf } from '../capture/pages.js';
import { addressOf } from '../page/dom.js';
import { attributeIs } from '../page/selectors.js';
import { leavingOut } from '../spec/inputs.js';
import { asText, sameText, unique } from '../values/text.js';
import { Screen } from '../page/screen.js';
import { type Act, actionOfPass } from '../write/player.js';
import { numberedAround, patternOf } from './captions.js';
import type { Entry, Script } from './types.js';

/** What a wrong encoding, or a value that is read as a template, would change. */
const AWKWARD = [`Zoë's "R&D" a+b=c, 5% <i> {{input.x}} \\ é 🌊`, `"Ærø" & Søn's #1; 100% {{site}} ?a=/b\\n 名`];

export interface Choice {
  label: string;
  value: string;
}

/** The options of the select, or the radio buttons or checkboxes of the group, that an action was aimed at. */
export function choicesOf(act: Act): Choice[] {
  const { options, name, type } = act.control ?? {};
  if (options) return options.filter(({ value }) => value !== '');
  const screen = new Screen(pageOf(act));
  const group = name
    ? selectAll(`input${attributeIs('name', name)}${attributeIs('type', type ?? '')}`, screen.page.html)
    : [];
  return group.map((box) => ({ label: screen.labelOf(box), value: box.attribs.value ?? 'on' }));
}

/** The choices as the example names one: by their labels, or else by their values. */
export function namesOf(choices: Choice[], example: Json): string[] {
  const [first] = [example].flat();
  const by = choices.some(({ label }) => sameText(label, asText(first))) ? 'label' : 'value';
  return choices.map((choice) => choice[by]);
}

/** The same form of value, a little different. */
function nearby(example: Json, round: number): Json {
  if (typeof example === 'number') return example + round + 1;
  if (Array.isArray(example)) return [...example.slice(1), nearby(example[0]!, round), ...example.slice(0, round)];
  const text = asText(example);
  const day = /^(\d{4}-\d\d-)(\d\d)(.*)$/.exec(text);
  if (day) return `${day[1]}${String(((Number(day[2]) + round) % 28) + 1).padStart(2, '0')}${day[3]}`;
  if (/\d/.test(text)) return text.replace(/\d(?=\D*$)/, (digit) => String(((Number(digit) + round) % 9) + 1));
  return text.replace(/\p{L}/u, (first) => first + 'xz'[round]!);
}

function awkward(example: Json, { control, sight }: Act, round: number): Json {
  const isPlainText =
    /^(text|search)?$/.test(control?.type ?? '') && typeof example === 'string' && !/^[\d\s.,:/-]+$/.test(example);
  if (!isPlainText) return nearby(example, round);
  const text = sight?.isMultiline ? `${AWKWARD[round]}\n\nline ${round + 2}` : AWKWARD[round]!;
  return [...`${asText(nearby(example, round)).slice(0, 12)} ${text}`]
    .slice(0, Math.floor((sight?.maxLength ?? 400) / 2) + 1)
    .join('')
    .trim();
}

function shapeOfLink(link: Element, page: Page, value: string): string | undefined {
  const url = addressOf(link, page);
  return (
    url &&
    (url.pathname + [...queryOf(url).keys()].filter((key) => !key.startsWith('_')).join())
      .replaceAll(value, '*')
      .replace(/\d+/g, '*')
  );
}

/** The names of other records than the one that was clicked. */
function peersOf(example: string, { at }: Entry, acts: Act[]): string[] {
  const { sight } = acts[at]!;
  const pages = unique(acts.slice(0, at), ({ html }) => html)
    .map(pageOf)
    .reverse();
  const [page] = pages;
  const isNamed = sight?.caption === example || numberedAround(sight?.caption ?? '', example) !== undefined;
  const own = page && isNamed && selectAll('a[href]', page.html).find((link) => textOf(link) === sight?.caption);
  const shape = own && shapeOfLink(own, page, example);
  const linked = pages.flatMap((each) =>
    selectAll('a[href]', each.html).filter(
      (link) => shape && shape.includes('*') && shapeOfLink(link, each, textOf(link)) === shape,
    ),
  );
  const numbered = numberedAround(sight?.caption ?? '', example);
  const nameIn = (link: Element): string =>
    numbered ? (new RegExp(patternOf(numbered)).exec(textOf(link))?.[1] ?? '') : textOf(link);
  const names = [...(sight?.rows?.find(({ name }) => name === example)?.peers ?? []), ...linked.map(nameIn)];
  // A name that two records share picks neither.
  const shared = sight?.rows?.flatMap(({ peers }) => peers.filter((name, rank) => peers.indexOf(name) < rank)) ?? [];
  return unique(names).filter((name) => name !== '' && name !== example && !shared.includes(name));
}

/** It says which record, or which page, and is not itself what is written. */
export function isKey(input: string, { entries, earlier = [] }: Script, acts: Act[]): boolean {
  const opened = acts
    .slice(0, Math.min(...earlier.map(actionOfPass)))
    .findLastIndex(({ exchanges }) => exchanges.some(({ kind }) => kind === 'document'));
  const isKeyEntry = ({ kind, at }: Entry): boolean =>
    kind === 'pick' || kind === 'address' || (kind === 'text' && at < opened);
  return entries.some((entry) => entry.input === input && isKeyEntry(entry));
}

/** Inputs that differ from the example, the most telling first; the later ones ask less of the page. */
export function variantsOf(script: Script, acts: Act[], round: 0 | 1): JsonObject[] {
  const valuesOf = (input: string, example: Json): [boldest: Json, safer: Json, safest: Json] => {
    const entries = script.entries.filter((entry) => entry.input === input);
    const entry = entries.at(-1)!;
    const act = acts[entry.at]!;
    const nth = (others: Json[]): Json => (round === 0 ? others[0] : others.at(-1)) ?? example;
    const retyped = (text: string): Json => (typeof [example].flat()[0] === 'number' ? Number(text) : text);
    if (entry.kind === 'tick') return [!example, !example, !example];
    if (isKey(input, script, acts)) {
      const pick = entries.findLast(({ kind }) => kind === 'pick');
      const peers = pick ? peersOf(asText(example), pick, acts).map(retyped) : [];
      // The example is often the newest record.
      const lower =
        /^[1-9]\d*$/.test(asText(example)) && Number(example) > 1
          ? Math.max(1, Number(example) - 1 - round)
          : undefined;
      const other = peers.length > 0 ? nth(peers) : nearby(example, round);
      return [other, peers.length > 0 || lower === undefined ? example : retyped(String(lower)), example];
    }
    if (entry.kind === 'text')
      return [awkward(example, act, round), awkward(example, act, round), nearby(example, round)];
    const choices = choicesOf(act);
    const others = namesOf(choices, example).filter(
      (name) => name !== '' && ![example].flat().some((each) => sameText(name, asText(each))),
    );
    const one = nth(others.map(retyped).filter((each) => !Number.isNaN(each)));
    const other = Array.isArray(example)
      ? unique([one, example[round]!].flat().filter((each) => each !== undefined)).slice(0, others.length > 0 ? 2 : 1)
      : one;
    return [other, other, other];
  };
  const all = Object.entries(script.example).map(([input, example]) => [input, valuesOf(input, example)] as const);
  const variant = (pick: (input: string) => 0 | 1 | 2): JsonObject =>
    Object.fromEntries(all.map(([input, values]) => [input, values[pick(input)]]));
  const mixed = (key: 0 | 1 | 2, other: 0 | 2): JsonObject =>
    variant((input) => (isKey(input, script, acts) ? key : other));
  const tries = [mixed(0, 0), mixed(1, 0), mixed(0, 2), mixed(2, 0), mixed(1, 2), mixed(2, 2)];
  return unique(tries, (each) => JSON.stringify(each));
}

/** Two calls that between them leave out each optional input, and give each if there are several. */
export function sparseInputs(input: JsonObject, [first, ...others]: string[] = []): JsonObject[] {
  return first === undefined
    ? []
    : [leavingOut(input, [first]), ...(others.length > 0 ? [leavingOut(input, others)] : [])];
}
