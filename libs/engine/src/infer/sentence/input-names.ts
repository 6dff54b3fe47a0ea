import { anyOf, exactly } from '../../lexicon/match.js';
import { FREE_TEXT_NOUNS, INPUT_PREPOSITIONS } from '../../lexicon/tasks.js';
import { unique } from '../../values/text.js';
import { JOINERS, withoutBrackets, type Sentence } from './sentence.js';

export interface NamedInput {
  name: string;
  /** Free text for a search box. */
  isQuery: boolean;
}

/** Each looks ahead for the words, so that one match does not swallow the next. */
const NAMES_INPUT = [
  /\bgiven (?!by\b)(?:the )?(?=([\p{L} ]+))/giu,
  /\bgiven the \p{L}+ and the (?=([\p{L} ]+))/giu,
  /\b(?:a|an|one) (?=([\p{L} ]+), given by\b)/giu,
  /(?<!given )\bby its (?=([\p{L} ]+))/giu,
  new RegExp(`\\b${anyOf(INPUT_PREPOSITIONS)} (?:a|an|one) (?!given\\b)(?=([\\p{L} ]+))`, 'giu'),
  /^search\b[^,]*? by (?!its\b|a\b|an\b|one\b|given\b)(?=([\p{L} ]+))/giu,
];

/** What a sentence leaves for each call to say: "a given port", "by its id", "for a keyword". */
export function inputsNamedIn({ subject }: Sentence): NamedInput[] {
  const text = withoutBrackets(subject);
  const isSearch = /^\W*search\b/i.test(text);
  const phrases = NAMES_INPUT.flatMap((pattern) => [...text.matchAll(pattern)]).sort((a, b) => a.index - b.index);
  const inputs = phrases.flatMap(([, phrase]) => {
    const noun = phrase!.split(JOINERS)[0]!.trim().toLowerCase().split(' ').slice(0, 2).at(-1)!;
    if (!/^[a-z]+$/.test(noun)) return [];
    return exactly(FREE_TEXT_NOUNS).test(noun) ? { name: 'query', isQuery: true } : { name: noun, isQuery: isSearch };
  });
  return unique(isSearch && inputs.length === 0 ? [{ name: 'query', isQuery: true }] : inputs, ({ name }) => name);
}
