import { exactly, openingWith } from '../lexicon/match.js';
import { FILLER_WORDS, QUERY_NAMES, SEARCH_VERBS } from '../lexicon/tasks.js';
import type { Task } from '../spec/task.js';
import { asText, scalarsOf, unique, wordsIn, wordsOf } from '../values/text.js';

export interface Input {
  name: string;
  example: string;
  /** What to type for it: the example, or the task's own text with the example in its placeholder. */
  text: string;
  /** Of a list, each entry is an input of its own, and has all of them here. */
  list?: string[];
}

const FILLER = new Set(wordsIn(FILLER_WORDS));

/** Words that say something, without numbers such as the count in "Drafts (55)". */
export function contentWords(text: string): string[] {
  return wordsOf(text).filter((word) => !FILLER.has(word) && !/^\d+$/.test(word));
}

/** "weigh" and "weight", "dependency" and "dependencies". */
export function areAkin(a: string, b: string): boolean {
  const shared = Math.min(a.length, b.length);
  const stem = Math.max(5, shared - 1);
  return a === b || (shared >= 5 && a.slice(0, stem) === b.slice(0, stem));
}

/** The share of `words` that `others` has too. */
export function shareIn(words: string[], others: string[]): number {
  return words.filter((word) => others.some((other) => areAkin(word, other))).length / Math.max(1, words.length);
}

/** Such as `stock{site="SITE"}` or `author:<name>`: a run without spaces that has a placeholder and more. */
function spelledOut(task: string, name: string, example: string): string | undefined {
  const placeholder = new RegExp(`<${name}>|\\$?\\{${name}\\}|\\b${name.toUpperCase()}\\b`, 'g');
  const quoted = [...task.matchAll(/`([^`]+)`/g)].map(([, text]) => text!);
  const runs = task.split(/\s+/).map((run) => run.replace(/^[`(]|[`,.;:]+$/g, ''));
  const text = [...quoted, ...runs].find(
    (run) => run.search(placeholder) >= 0 && /[\p{L}\d].*[:={[(]/u.test(run.replace(placeholder, '')),
  );
  return text?.replace(placeholder, () => example);
}

/** What the request says about the way to its rows. */
export class Clues {
  readonly inputs: Input[];
  /** The examples, as the user's own data. */
  readonly data: string[];
  readonly sampleTexts: string[];
  readonly words: string[];
  /** Words for which rows are wanted, such as "draft": neither an input nor a field. */
  readonly qualifiers: string[];

  constructor(readonly task: Task) {
    this.inputs = Object.entries(task.inputs).flatMap(([name, value]): Input | Input[] => {
      const list = Array.isArray(value) && value.map(asText);
      // The names differ, and have the same words.
      if (list) return list.map((example, at) => ({ name: name + '_'.repeat(at), example, text: example, list }));
      const example = asText(value);
      return { name, example, text: spelledOut(task.text, name, example) ?? example };
    });
    const values = task.sample.flatMap(scalarsOf);
    this.sampleTexts = unique(values.map(asText));
    this.data = unique([...this.inputs.flatMap(({ example, text }) => [example, text]), ...this.sampleTexts]);
    const plain = task.text.replace(/\([^)]*\)/g, ' ');
    this.words = unique([plain, ...task.fields, ...Object.keys(task.inputs)].flatMap(contentWords));
    const taken = [...task.fields, ...this.inputs.flatMap(({ name, example }) => [name, example])].flatMap(wordsOf);
    const subject = plain.split(/,? (?:each )?with |: |, and /)[0]!;
    this.qualifiers = contentWords(subject).filter((word) => !taken.includes(word));
  }

  /** Free text for a search box, not a value that rows have. */
  isQuery({ name, example, text }: Input): boolean {
    return text !== example || exactly(QUERY_NAMES).test(name) || openingWith(SEARCH_VERBS).test(this.task.text);
  }

  /** The label's words, if all of them narrow the task. */
  qualifierIn(label: string): string | undefined {
    const words = contentWords(label);
    const fits = words.length > 0 && !/^all\b/i.test(label) && shareIn(words, this.qualifiers) === 1;
    return fits ? words.join(' ') : undefined;
  }
}
