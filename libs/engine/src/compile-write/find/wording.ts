import { anyOf } from '../../lexicon/match.js';
import { KINDRED_VERBS, PLACE_PREPOSITIONS, WRITE_FILLERS } from '../../lexicon/write-forms.js';
import type { Task } from '../../spec/task.js';
import { asText, escapeRegExp, wordsIn, wordsOf } from '../../values/text.js';

const FILLER = new Set(wordsIn(WRITE_FILLERS));
const VERBS = KINDRED_VERBS.map(wordsIn);
const [CREATING] = VERBS;

/** What the task's words say about links and buttons. */
export class Wording {
  /** The task's first verb, and the words that mean the same. */
  readonly verbs: string[];
  private readonly nouns: string[];

  constructor(private readonly task: Task) {
    const words = wordsOf(task.text.replace(new RegExp(`^(${anyOf(PLACE_PREPOSITIONS)})\\b[^,.]{0,40},`, 'i'), ''));
    const [verb = ''] = words;
    this.verbs = VERBS.find((kin) => kin.includes(verb)) ?? [verb];
    const inputs = Object.keys(task.inputs).flatMap(wordsOf);
    const told = wordsOf(task.text.split(/\bwith (?:a |the )?given\b/i)[0]!);
    this.nouns = told.filter(
      (word) => !FILLER.has(word) && !this.verbs.includes(word) && (!inputs.includes(word) || words.indexOf(word) < 4),
    );
  }

  get creates(): boolean {
    return this.verbs === CREATING;
  }

  hasVerb(caption: string): boolean {
    return wordsOf(caption).some((word) => this.verbs.includes(word));
  }

  /** How many of the things that the task speaks of a text names. */
  nounsIn(text: string): number {
    const words = wordsOf(text);
    return new Set(this.nouns.filter((noun) => words.includes(noun))).size;
  }

  /** The input as the site knows it, where the task spells that out: `notes:NAME`, `ticket-{number}`. */
  spelledOut(input: string): string | undefined {
    const name = escapeRegExp(input);
    const slot = new RegExp(`(?<![\\p{L}\\d])${name.toUpperCase()}(?![\\p{L}\\d])|\\{${name}\\}|<${name}>`, 'u');
    const words = this.task.text.split(/\s+/).map((word) => word.replace(/^[("']+|[)"'.,;:]+$/g, ''));
    // By itself, a word in capitals may be how the field is spelled, as ISBN is.
    const pattern = words.find((word) => slot.test(word) && /[\p{L}\d]{2}/u.test(word.replace(slot, '')));
    return pattern?.replace(slot, () => asText(this.task.inputs[input]));
  }
}
