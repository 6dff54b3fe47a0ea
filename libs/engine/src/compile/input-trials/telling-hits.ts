import type { Element } from 'domhandler';
import {
  selectAll,
  textOf,
  ToolError,
  type HttpStep,
  type LookupStep,
  type Page,
  type Place,
  type Reader,
  type Step,
} from '#recipes';
import { lineage } from '../../page/dom.js';
import { ROW_TAGS } from '../../page/tables.js';
import type { Study } from '../../probe/study.js';
import type { Binding } from '../../request/binding.js';
import { hasAsWords, KEY_PLACES, type Neighbours, neighboursIn, SIDES, tokensOf } from '../../runtime/steps/hits.js';
import { bestReader } from '../../solve/fields.js';
import { peersOf } from '../../solve/html/peers.js';
import { texts } from '../../solve/narrowing.js';
import type { Known } from '../../solve/proposals.js';
import { sameText, spread, unique } from '../../values/text.js';
import { linksOf } from '../inputs/links.js';
import { readerOfOwnValue } from '../inputs/sought.js';
import { holds } from '../inputs/written-forms.js';

/** How to tell the hit that is meant, and other inputs that have one. */
export interface Telling {
  search: NonNullable<LookupStep['search']>;
  /** Opens each hit for its label, unless its row has that. */
  opening?: Step;
  label?: Reader;
  marks?: Neighbours;
  alternatives: string[];
}

const LEVELS_OF_A_ROW = 7;

const HITS_OPENED = { inBuild: 4, inCall: 25 };

/** The hit's row. A single one has no like beside it, but the wider searches show its kind. */
export function rowOf(href: string, page: Page, pages: Page[], example: string): Element | undefined {
  const rows = linksOf(page)
    .filter(({ url }) => url.href === href)
    .flatMap(({ element }) => {
      const line = lineage(element)
        .slice(0, LEVELS_OF_A_ROW)
        .filter(({ name }) => !/^(td|th|main|body|html)$/.test(name));
      const repeats = (row: Element): boolean => pages.some((each) => peersOf(row, each).length > 1);
      const repeating = line.filter(repeats);
      const shows = (row: Element): boolean => textOf(row).toLowerCase().includes(example.toLowerCase());
      return (
        line.find(({ name }) => ROW_TAGS.has(name)) ??
        repeating.find(shows) ??
        repeating[0] ??
        line.find(shows) ??
        element
      );
    });
  return rows.find((row) => holds(textOf(row).toLowerCase(), example.toLowerCase())) ?? rows[0];
}

/** What stands beside the example's key and is in every hit's label. One hit alone can vouch for a sign, but not for a word. */
function marksOfKey(key: string, own: string, labels: string[]): Neighbours {
  const [beside = {}] = neighboursIn(own, key);
  const isMark = (token = ''): boolean =>
    (unique(labels).length > 1 ? /^\P{N}/u : /^[^\p{L}\p{N}]/u).test(token) &&
    labels.every((label) => tokensOf(label).includes(token));
  return Object.fromEntries(SIDES.filter((side) => isMark(beside[side])).map((side) => [side, beside[side]]));
}

/** `own` is the hit's row in each search that found it. What only repeats the search's words differs between them. */
export async function tellingOf(
  typed: Binding,
  own: Place[],
  places: Place[],
  link: Reader,
  record: Page,
  study: Study,
): Promise<Telling | undefined> {
  const { sent } = typed;
  const known = (value: string): Known[] => own.map((each) => ({ place: each, value }));
  const inRow = readerOfOwnValue(sent, own, places);
  if (inRow) return { search: 'equal', label: inRow, alternatives: texts(inRow, places) };

  const request: HttpStep = { op: 'http', method: 'GET', url: '{{row.address}}' };
  const served = await study.prober.fetch(record.url);
  const onPage = served && readerOfOwnValue(sent, [{ page: served }], [{ page: served }]);
  if (onPage) {
    const others = await Promise.all(
      spread(unique(texts(link, places)), HITS_OPENED.inBuild).map((href) => study.prober.fetch(href)),
    );
    const pages = others.flatMap((page) => (page ? { page } : []));
    const label = readerOfOwnValue(sent, [{ page: served }], [{ page: served }, ...pages]) ?? onPage;
    const opening: Step = {
      op: 'each',
      most: HITS_OPENED.inCall,
      steps: [request, { op: 'select', fields: { label } }],
    };
    return { search: 'equal', opening, alternatives: texts(label, pages) };
  }

  const [row] = own[0]!.nodes as [Element];
  const cells = [...selectAll('*', row), row].map((each) => textOf(each));
  for (const cell of cells
    .filter((text) => !sameText(text, sent) && holds(text.toLowerCase(), sent.toLowerCase()))
    .sort((a, b) => a.length - b.length)) {
    const label = bestReader('label', known(cell), places)?.reader;
    // A hit that has the key elsewhere than the example's has it may only mention it.
    const search = KEY_PLACES.find((place) => hasAsWords(cell, sent, place)) ?? 'word';
    if (!label || label.transforms) continue;
    const alternatives = texts(label, places);
    return { search, label, alternatives, ...(search === 'word' && { marks: marksOfKey(sent, cell, alternatives) }) };
  }
  return undefined;
}

export function untoldHits({ input }: Binding): ToolError {
  const cause = `The search can find several records, and neither a hit's row nor its page shows "${input}" as a value of its own.`;
  return new ToolError(
    'build_failed',
    `${cause} Use an input that one of them shows, or build a tool for the list of hits.`,
  );
}

export function lookupOf(
  input: string,
  as: string,
  { search, marks }: Pick<Telling, 'search' | 'marks'>,
  refresh: Step[],
): LookupStep {
  return { op: 'lookup', input, as, choices: {}, refresh, fresh: true, search, ...marks };
}
