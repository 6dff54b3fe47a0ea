import { type Place, selectAll, textOf } from '#recipes';
import { leavesOf } from '../page/json-leaves.js';

/** A row as its list shows it, under the key that opens it. */
export interface ListedRow {
  key: string;
  place: Place;
}

const masked = (text: string): string => text.replace(/\d+/g, '0');

/** How a row is drawn or flagged, apart from what it says. */
export function stateOf({ nodes, json }: Place): Set<string> {
  if (!nodes) {
    return new Set(
      leavesOf(json ?? null).map(({ keys, value }) => {
        const isFlag = !value || value === true || value === 1 || typeof keys.at(-1) === 'number';
        return `${masked(keys.join('.'))}=${isFlag ? JSON.stringify(value) : typeof value}`;
      }),
    );
  }
  const elements = nodes.flatMap((node) => [node, ...selectAll('*', node)]);
  return new Set(
    elements.flatMap(({ name, attribs }) => [
      name,
      ...(attribs.class?.split(/\s+/) ?? []).map((each) => `${name}.${masked(each)}`),
      ...Object.entries(attribs)
        .filter(([key, value]) => key === 'style' || key === 'src' || (/^(data|aria)-/.test(key) && value.length < 12))
        .map(([key, value]) => `${name}[${key}=${value.length > 1 ? masked(value) : value}]`),
    ]),
  );
}

export function textOfRow({ nodes, json }: Place): string {
  if (!nodes) return JSON.stringify(json);
  const titled = nodes.flatMap((node) => [node, ...selectAll('[title], [alt]', node)]);
  return [textOf(nodes), ...titled.flatMap(({ attribs }) => attribs.title ?? attribs.alt ?? [])].join(' ');
}

type Difference = (before: Place, after: Place | undefined) => boolean;

const numbersIn = (place: Place): number[] => (textOfRow(place).match(/\d+/g) ?? []).map(Number);

/** A number that only rises, as a count of views or an age does, is none of these. */
const DIFFERENCES: [says: string, Difference][] = [
  ['left the list', (_, after) => !after],
  ['looks different in the list', (a, b) => !!b && String([...stateOf(a)].sort()) !== String([...stateOf(b)].sort())],
  ['reads differently in the list', (a, b) => !!b && masked(textOfRow(a)) !== masked(textOfRow(b))],
  ['has a lower count in the list', (a, b) => !!b && numbersIn(b).some((number, at) => number < numbersIn(a)[at]!)],
];

/** How the row that was opened has changed, in a way that the others have not: those show what moves by itself. */
export function changeOf(opened: string, before: ListedRow[], after: ListedRow[]): string | undefined {
  const later = new Map(after.map(({ key, place }) => [key, place]));
  const own = before.find(({ key }) => key === opened);
  const others = before.filter(({ key }) => key !== opened);
  // The last row of a page leaves it when any record is added.
  const isPushedOut =
    own === before.at(-1) && !later.has(opened) && after[0]?.key !== before[0]?.key && after.length > 0;
  if (!own || isPushedOut) return undefined;
  return DIFFERENCES.find(([, differs]) => {
    const alike = others.filter(({ key, place }) => differs(place, later.get(key)));
    return differs(own.place, later.get(opened)) && alike.length <= others.length / 4;
  })?.[0];
}
