import type { Clues } from '../../explore/clues.js';
import { anyOf, containing, startingWith } from '../../lexicon/match.js';
import { CLAUSE_JOINERS, LIMITING_WORDS, RELATIVE_WORDS, WIDENING } from '../../lexicon/qualifiers.js';
import { JOINERS, VERBS, withoutBrackets, type Sentence } from '../sentence/sentence.js';
import { comparisonIn } from './conditions.js';

/** A few words of the task that say one thing about its rows. */
export interface Part {
  text: string;
  /** It follows the verb, and names what the rows are. */
  isHead: boolean;
}

export const RELATIVE = startingWith(RELATIVE_WORDS);
const ENDS_CLAUSE = new RegExp(`,(?!\\d{3})|[:;]|\\.(?:\\s|$)| ${anyOf(CLAUSE_JOINERS)}`);
const LIMITING_ASIDE = new RegExp(`\\((${anyOf(LIMITING_WORDS)} [^()]*|[^()]* ${anyOf(LIMITING_WORDS)})\\)`, 'gi');
const SPELLED_OUT = /`[^`]*`|\S*[={[]\S*/g;
/** "not in stock" is one thought, though it holds a joining word. */
const BEFORE_JOINER = new RegExp(
  `(?!(?<=\\b(?:not|is|are|out|signed|logged)[ -])(?:in|on|of|under|over)\\b)(?=${JOINERS.source})`,
  'i',
);

/** The words of "that I see as a signed-in user" widen, but not the clause that they end. */
function widens(clause: string): boolean {
  return containing(WIDENING).test(clause.replace(/^.*?\b(that|as)\b.*\bin\b/, '')) && !VERBS.test(clause);
}

function piecesOf(clause: string): Part[] {
  const pieces: string[] = [];
  for (const piece of clause.replace(VERBS, '').split(BEFORE_JOINER)) {
    // "that cost" and "under $20" are one thought.
    const goesOn = RELATIVE.test(pieces.at(-1) ?? '') && !RELATIVE.test(piece) && comparisonIn(piece);
    pieces.push(goesOn ? pieces.pop()! + piece : piece);
  }
  return pieces.map((text, at) => ({ text: text.trim(), isHead: at === 0 && VERBS.test(clause) }));
}

/** The parts of the task that could narrow its rows. */
export function narrowingParts({ subject }: Sentence, { inputs }: Clues): Part[] {
  const isSpelledOut = inputs.some(({ text, example }) => text !== example);
  const clauses = withoutBrackets(isSpelledOut ? subject.replace(SPELLED_OUT, '') : subject).split(ENDS_CLAUSE);
  const parts = clauses.filter((clause) => !widens(clause)).flatMap(piecesOf);
  const asides = [...subject.matchAll(LIMITING_ASIDE)].map(([, text]) => ({ text: text!, isHead: false }));
  return [...parts.filter(({ text }) => text !== '' && !containing(WIDENING).test(text)), ...asides];
}

/** Such as "closed ones included". */
export function wideningParts({ subject }: Sentence): string[] {
  const clauses = subject.split(/[,:;.()]| (?=including\b|whatever\b|regardless\b)/);
  return clauses.map((clause) => clause.trim()).filter((clause) => widens(clause) && !/[ -]in\b/.test(clause));
}
