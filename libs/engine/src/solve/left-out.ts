import { isText } from 'domhandler';
import { escapePattern, escapeTemplate, textOf, type Place, type Reader } from '#recipes';
import { anyOf } from '../lexicon/match.js';
import { LEAVING_OUT } from '../lexicon/pages.js';
import { shownElements } from '../page/dom.js';
import { tagOf } from '../page/selectors.js';
import type { Task } from '../spec/task.js';
import { asText, groupedBy, wordsOf } from '../values/text.js';
import { readAll } from './proposals.js';
import type { Doubt } from './doubts.js';
import { narrowed, type Narrowing } from './narrowing.js';
import type { Sighting } from './types.js';

const REFUSAL = new RegExp(`(?<=\\b${anyOf(LEAVING_OUT)} )[^,.;)]*`, 'giu');
const LONGEST_LABEL = 30;

/** The task's text, parted into what it asks for and what it rules out. */
export function sidesOf({ text }: Task): { wanted: string; refused: string } {
  return { wanted: text.replace(REFUSAL, ''), refused: text.match(REFUSAL)?.join(' ') ?? '' };
}

export function isNamedIn(label: string, text: string): boolean {
  const words = wordsOf(label).filter((word) => /\p{L}{3}/u.test(word));
  return words.length > 0 && words.every((word) => wordsOf(text).some((said) => said.startsWith(word)));
}

/** A short text that is all of an element, or that opens it. */
interface Label {
  tag: string;
  text: string;
  isWhole: boolean;
}

function labelsIn({ nodes = [] }: Place): Label[] {
  return shownElements(nodes).flatMap((element) => {
    const [first] = element.children;
    const text = first && isText(first) ? textOf(first) : '';
    const isWhole = element.children.length === 1;
    const isLabel = text.length <= LONGEST_LABEL && /^[\p{L} ]{4,}:?$/u.test(text) && (isWhole || text.endsWith(':'));
    return isLabel ? { tag: tagOf(element), text, isWhole } : [];
  });
}

function filterOf({ tag, text, isWhole }: Label): Narrowing {
  const pattern = `^(${escapePattern(text)})${isWhole ? '$' : ''}`;
  return {
    name: 'left_out',
    reader: { css: tag, transforms: [{ op: 'pattern', pattern }] },
    tests: [{ is: 'different', value: escapeTemplate(text) }],
  };
}

function doubtAbout(label: Label): Doubt {
  return {
    kind: 'qualifier',
    key: 'label',
    question: 'Some rows have a label that it mentions. Do they belong to the list?',
    readings: [
      { id: `with ${label.text}`, label: `With the rows that say "${label.text}"`, apply: (step) => step },
      { id: `without ${label.text}`, label: 'Without them', apply: (step) => narrowed(step, filterOf(label)) },
    ],
  };
}

/**
 * Labels that the task speaks of, and that some rows have but none of the sample's, such as "Sponsored". Where the task
 * rules one out, its rows are left out. Otherwise only its user knows why it is mentioned.
 */
export function labelledRows(
  task: Task,
  sightings: Sighting[],
  places: Place[],
  readers: Reader[],
): { filters: Narrowing[]; doubts: Doubt[] } {
  const { wanted, refused } = sidesOf(task);
  const known = [
    ...sightings.flatMap(({ place }) => labelsIn(place).map(({ text }) => text)),
    ...readers.flatMap((reader) => readAll(reader, places).filter((value) => typeof value === 'string')),
    ...task.fields,
    ...Object.entries(task.inputs).flat().map(asText),
  ];
  const usual = new Set(known.map((text) => wordsOf(text).join()));
  const groups = groupedBy(places.flatMap(labelsIn), ({ text }) => text).filter(
    ([label]) => !usual.has(wordsOf(label!.text).join()),
  );
  const isRefused = ({ text }: Label): boolean => isNamedIn(text, refused) && !isNamedIn(text, wanted);
  const said = new Set(wordsOf(task.text));
  const isMentioned = (label: Label): boolean =>
    label.isWhole && !isRefused(label) && wordsOf(label.text).every((word) => said.has(word));
  const few = groups.filter(({ length }) => length * 2 < places.length);
  return {
    filters: groups
      .map(([label]) => label!)
      .filter(isRefused)
      .map(filterOf),
    doubts: few
      .map(([label]) => label!)
      .filter(isMentioned)
      .map(doubtAbout),
  };
}
