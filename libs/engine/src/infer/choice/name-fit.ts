import { IMPLIED_WORDS, PHRASE_ENDINGS, PLAIN_ENDINGS, TIME_FILLERS } from '../../lexicon/fields.js';
import { anyOf, exactly } from '../../lexicon/match.js';
import { wordsOf } from '../../values/text.js';
import { areAkin, contentWords } from '../../explore/clues.js';
import type { Name } from '../../page/names.js';
import {
  areSynonyms,
  COUNT_WORDS,
  DATE_WORDS,
  eventsIn,
  FORMS,
  HEADING_WORDS,
  NEUTRAL,
  OTHER_THINGS,
  unitsIn,
} from '../sentence/vocabulary.js';
import { withoutBrackets, type WantedField, type Sentence } from '../sentence/sentence.js';

/** The share of a name's worth that is left by how it and the field agree. */
const FIT = {
  /** "Author" for `author`. */
  same: 1,
  /** `entry-title` for `title`. */
  marked: 0.85,
  /** "Author name" for `author`. */
  padded: 0.84,
  /** "Ref" for `reference`. */
  short: 0.8,
  /** "Book" for `title`, in a list of books. */
  noun: 0.8,
  /** "Editor" for `user`, which the task calls the editor. */
  phrase: 0.75,
  /** "Due" for `due_date`. */
  part: 0.7,
  /** "Unit price" for `price`. */
  narrower: 0.65,
  synonym: 0.6,
  /** "Price band" for `price`. */
  loose: 0.3,
};

const has = (words: string[], word: string): boolean => words.some((other) => areAkin(word, other));

/** One field, and the words by which a page's names are held to it. */
export class NameFit {
  private readonly field: string[];
  /** What the task calls it. */
  private readonly phrase: string[];
  private readonly isHeading: boolean;

  constructor(
    private readonly wanted: WantedField,
    private readonly sentence: Sentence,
  ) {
    const [core = ''] = withoutBrackets(wanted.phrase).split(new RegExp(` ${anyOf(PHRASE_ENDINGS)}\\b`));
    this.field = wordsOf(wanted.name);
    this.phrase = contentWords(core).filter((word) => !FORMS.has(word) && !has(sentence.nouns, word));
    this.isHeading = this.field.length === 1 && HEADING_WORDS.has(this.field[0]!);
  }

  /** From 0 to 1. `texts` are the values that bear the name. */
  of({ text, source }: Name, texts: string[]): number {
    const { field } = this;
    const name = wordsOf(source === 'header' || source === 'label' ? withoutBrackets(text) : text);
    if (name.length === 0) return 0;
    if (name.join('') === field.join('')) return FIT.same;
    const extra = name.filter((word) => !has(field, word));
    const lacking = field.filter((word) => !has(name, word));
    if (lacking.length === 0) return this.ofLonger(name, extra, source);
    if (lacking.length < field.length && extra.every((word) => this.isIdle(word)))
      return lacking.every((word) => this.isIdle(word) || exactly(IMPLIED_WORDS).test(word)) ? FIT.part : FIT.loose;
    return source === 'header' && this.standsForRow(name, texts) ? FIT.noun : this.ofOtherWords(name, source);
  }

  /** With or without such a word, a name means the same. */
  private isIdle(word: string): boolean {
    if (NEUTRAL.has(word) || has(this.sentence.nouns, word) || unitsIn(word).size > 0) return true;
    if (word === 'addres') return this.field.includes('email') || this.field.includes('ip');
    return this.wanted.type === 'number' && COUNT_WORDS.has(word);
  }

  private ofLonger(name: string[], extra: string[], source: Name['source']): number {
    if (extra.length === 0) return FIT.same;
    if (extra.every((word) => this.isIdle(word) || has(this.phrase, word))) return FIT.padded;
    // The last word says what a thing is: "unit price" is a price, "price band" is not.
    const kind = name.findLast((word) => has(this.field, word) || !exactly(PLAIN_ENDINGS).test(word))!;
    if (!has(this.field, kind) || (this.isHeading && extra.some((word) => OTHER_THINGS.has(word)))) return FIT.loose;
    return isMarkup(source) ? FIT.marked : FIT.narrower;
  }

  /** Under "Ticket" stands what a ticket is known by: its title, or else its number. */
  private standsForRow(name: string[], texts: string[]): boolean {
    const { nouns, subject } = this.sentence;
    if (!name.every((word) => has(nouns, word) || (word === 'page' && /\bpages\b/.test(subject)))) return false;
    const field = this.field.join(' ');
    const areSerials = texts.every((text) => /^#?\d+$/.test(text));
    if (field === 'id' || field === 'number') return areSerials && texts.every((text) => text.startsWith('#'));
    const areCodes = texts.every((text) => /^[A-Z]+-?\d+$/.test(text));
    return this.isHeading && !areSerials && (field === 'name' || !areCodes);
  }

  private ofOtherWords(name: string[], source: Name['source']): number {
    const { field } = this;
    const last = name.at(-1)!;
    if (name.length === 1 && last.length >= 3 && field.at(-1)!.startsWith(last)) return FIT.short;
    if (this.isCalledSo(name, source)) return FIT.phrase;
    if (this.isSameEvent(name)) return FIT.synonym;
    const isSynonym = field.length === 1 && areSynonyms(field[0]!, last);
    return isSynonym && (isMarkup(source) || name.slice(0, -1).every((word) => this.isIdle(word))) ? FIT.synonym : 0;
  }

  /** In "version range" the version only says which range; in "the alert's name" the alert is known by it. */
  private isCalledSo(name: string[], source: Name['source']): boolean {
    const last = name.at(-1)!;
    const said = wordsOf(this.wanted.phrase);
    const [next = '', afterNext] = said.includes(last) ? said.slice(said.indexOf(last) + 1) : [];
    const onlyModifies = this.field.includes(next) && !this.isIdle(next) && !DATE_WORDS.has(last);
    const isOwner = this.isHeading && source === 'label' && next === 's' && afterNext === this.field[0];
    return isOwner || (!onlyModifies && name.every((word) => has(this.phrase, word)));
  }

  /** "Last modified" for `updated_at`. */
  private isSameEvent(name: string[]): boolean {
    const saysOnlyWhen = (words: string[]): boolean =>
      words.every((word) => DATE_WORDS.has(word) || exactly(TIME_FILLERS).test(word) || eventsIn([word]).length > 0);
    const [event] = eventsIn(this.field);
    return event !== undefined && eventsIn(name).includes(event) && saysOnlyWhen(name) && saysOnlyWhen(this.field);
  }
}

function isMarkup(source: Name['source']): boolean {
  return source === 'markup' || source === 'wrapper';
}
