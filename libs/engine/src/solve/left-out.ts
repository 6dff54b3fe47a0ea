import type { Element } from 'domhandler';
import { escapePattern, escapeTemplate, textOf, type Place, type Reader } from '#recipes';
import { anyOf } from '../lexicon/match.js';
import { LEAVING_OUT } from '../lexicon/pages.js';
import { shownElements } from '../page/dom.js';
import { tagOf } from '../page/selectors.js';
import type { Task } from '../spec/task.js';
import { asText, unique, wordsOf } from '../values/text.js';
import { readAll } from './choose-reader.js';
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

function labelsIn({ nodes = [] }: Place): Element[] {
  return shownElements(nodes)
    .filter(({ children }) => children.length === 1 && !('name' in children[0]!))
    .filter((each) => textOf(each).length <= LONGEST_LABEL);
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
    ...sightings.flatMap(({ place }) => labelsIn(place).map((each) => textOf(each))),
    ...readers.flatMap((reader) => readAll(reader, places).map((value) => (typeof value === 'string' ? value : ''))),
  ];
  const usual = new Set(
    [...known, ...task.fields, ...Object.entries(task.inputs).flat().map(asText)].map((text) => text.toLowerCase()),
  );
  const said = new Set(wordsOf(task.text));
  const labels = unique(places.flatMap(labelsIn), (each) => textOf(each)).filter(
    (each) =>
      !usual.has(textOf(each).toLowerCase()) &&
      /^[\p{L} ]{4,}$/u.test(textOf(each)) &&
      wordsOf(textOf(each)).every((word) => said.has(word)),
  );
  const filterOf = (label: Element): Narrowing => ({
    name: 'left_out',
    reader: { css: tagOf(label), named: `^${escapePattern(textOf(label))}$` },
    tests: [{ is: 'different', value: escapeTemplate(textOf(label)) }],
  });
  const isRefused = (label: Element): boolean => isNamedIn(textOf(label), refused) && !isNamedIn(textOf(label), wanted);
  const isAdded = (label: Element): boolean =>
    places.filter((place) => labelsIn(place).some((each) => textOf(each) === textOf(label))).length * 2 < places.length;
  return {
    filters: labels.filter(isRefused).map(filterOf),
    doubts: labels
      .filter((label) => !isRefused(label) && isAdded(label))
      .map((label) => ({
        kind: 'qualifier',
        key: 'label',
        question: 'Some rows have a label that it mentions. Do they belong to the list?',
        readings: [
          { id: `with ${textOf(label)}`, label: `With the rows that say "${textOf(label)}"`, apply: (step) => step },
          { id: `without ${textOf(label)}`, label: 'Without them', apply: (step) => narrowed(step, filterOf(label)) },
        ],
      })),
  };
}
