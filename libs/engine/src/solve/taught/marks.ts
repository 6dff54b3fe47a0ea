import type { Element } from 'domhandler';
import { escapePattern, escapeTemplate, textOf, type Place, type Reader } from '#recipes';
import { Alignment } from '../../page/alignment.js';
import { childrenOf, shownElements } from '../../page/dom.js';
import { lastName, leavesOf, pathOfAll } from '../../page/json-leaves.js';
import { isIdentifier, isStableName, tagOf } from '../../page/selectors.js';
import { TAUGHT_LOCAL } from '../../spec/corrections.js';
import { classesOf } from '../../values/kinds.js';
import { asText, isBlank, unique } from '../../values/text.js';
import { passing, texts, type Narrowing } from '../narrowing.js';
import { titleReaders } from '../sections.js';

/** Something about a row by which it, and its like, can be left out. */
export interface Mark extends Narrowing {
  /** Completes "the rows …". */
  told: string;
  /** The rows that belong have nothing in its place, or all have one other thing. Else it is one value among many. */
  setsApart: boolean;
}

const LONGEST_LABEL = 40;

function mark(reader: Reader, value: string, told: string, setsApart: boolean): Mark {
  return { name: TAUGHT_LOCAL, reader, tests: [{ is: 'different', value: escapeTemplate(value) }], told, setsApart };
}

const isLabel = (text: string): boolean => text.length <= LONGEST_LABEL && /\p{L}/u.test(text);

function labelsOf({ nodes }: Place, belonging: Place[]): Mark[] {
  const others = belonging.map((place) => place.nodes!);
  const alignment = new Alignment(nodes!, others);
  const isAdded = (element: Element): boolean =>
    others.every((row) => textOf(alignment.counterpart(element, row) ?? []) === '');
  return shownElements(nodes!)
    .filter((each) => each !== nodes![0] && isLabel(textOf(each)) && childrenOf(each).every((part) => !textOf(part)))
    .map((element) => {
      const text = textOf(element);
      const pattern = `^\\s*(${escapePattern(text)})\\s*$`;
      const reader: Reader = { css: tagOf(element), transforms: [{ op: 'pattern', pattern }] };
      return mark(reader, text, `that say "${text}"`, isAdded(element));
    });
}

function headingsOf(place: Place, places: Place[]): Mark[] {
  return titleReaders(place, places).flatMap((reader) =>
    texts(reader, [place])
      .filter((title) =>
        texts(
          reader,
          places.filter(({ page }) => page === place.page),
        ).some((each) => each !== title),
      )
      .map((title) => mark(reader, title, `under "${title}"`, true)),
  );
}

function classesIn({ nodes }: Place): Mark[] {
  return shownElements(nodes!).flatMap((element) =>
    classesOf(element)
      .filter((name) => isIdentifier(name) && isStableName(name))
      .map((name) => {
        const transforms: Reader['transforms'] = [{ op: 'pattern', pattern: `(?:^|\\s)(${name})(?:\\s|$)` }];
        const reader = { ...(element !== nodes![0] && { css: `.${name}` }), attribute: 'class', transforms };
        return mark(reader, name, `that the page marks as "${name}"`, true);
      }),
  );
}

/** For a value that only a program sees. */
function byValue(reader: Reader, name: string, value: string, belonging: Place[], places: Place[]): Mark {
  const isFlag = unique(texts(reader, places)).length <= 2 && unique(texts(reader, belonging)).length <= 1;
  return mark(reader, value, `whose "${name}" is "${value}"`, isFlag);
}

function attributesOf({ nodes }: Place, belonging: Place[], places: Place[]): Mark[] {
  return Object.entries(nodes![0]!.attribs)
    .filter(([name, value]) => /^(data|aria)-/.test(name) && !isBlank(value) && value.length <= LONGEST_LABEL)
    .map(([name, value]) => byValue({ attribute: name }, name, value.trim(), belonging, places));
}

function membersOf({ json }: Place, belonging: Place[], places: Place[]): Mark[] {
  return leavesOf(json ?? null)
    .filter(({ value }) => !isBlank(value) && asText(value).length <= LONGEST_LABEL)
    .map(({ keys, value }) => byValue({ path: pathOfAll(keys) }, lastName(keys), asText(value), belonging, places));
}

/** All that a row has, and no row that is known to belong. What a visitor sees comes first, as it outlasts a redesign. */
export function marksOf(place: Place, belonging: Place[], places: Place[]): Mark[] {
  const all = place.nodes
    ? [
        ...labelsOf(place, belonging),
        ...headingsOf(place, places),
        ...classesIn(place),
        ...attributesOf(place, belonging, places),
      ]
    : membersOf(place, belonging, places);
  return unique(all, ({ reader, tests }) => JSON.stringify([reader, tests])).filter(
    (each) => passing(each, [place]).length === 0 && passing(each, belonging).length === belonging.length,
  );
}
