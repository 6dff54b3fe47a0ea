import { compileText, filterOf } from '#recipes';

/** Filters in the order in which they are applied. */
export type Spelling = readonly string[];

/** An input, and what the site made of it. */
export interface Pair {
  given: string;
  sent: string;
}

const STAGES: string[][][] = [
  [[], ['lower'], ['upper']],
  [[], ['unaccented']],
  [[], ['trim'], ['collapse'], ['words'], ['ascii', 'words'], ['unsigned']],
  [[], ['hyphens'], ['underscores'], ['form'], ['pluses'], ['joined']],
  [[], ['encoded'], ['base64'], ['base64url'], ['encoded', 'base64']],
];

/** The simplest first. */
const SPELLINGS: Spelling[] = STAGES.reduce<string[][]>(
  (chains, stage) => chains.flatMap((chain) => stage.map((filters) => [...chain, ...filters])),
  [[]],
).sort((a, b) => a.length - b.length);

/** These treat some signs in one way and some in another, so one sign says nothing of the next. */
const UNEVEN = ['words', 'unsigned'];

function spell(spelling: Spelling, text: string): string {
  // In a path, `form` puts a plus for a space and escapes a real one. Decoded, both are a plus.
  const filters = spelling.map((filter) => (filter === 'form' ? 'pluses' : filter));
  const render = compileText(`{{${['input.text', ...filters].join('|')}}}`);
  return render({ site: '', input: { text }, session: {}, loop: {}, vars: {} });
}

export function fits(spelling: Spelling, { given, sent }: Pair): boolean {
  return spell(spelling, given) === sent;
}

export function spellingsOf(pair: Pair, isInPath: boolean): Spelling[] {
  return SPELLINGS.filter((spelling) => (isInPath || !spelling.includes('form')) && fits(spelling, pair));
}

/** Every way to write the text. */
export function formsOf(text: string): Set<string> {
  return new Set(SPELLINGS.map((spelling) => spell(spelling, text)));
}

/** The one that fits most pairs. */
export function bestSpelling(candidates: Spelling[], pairs: Pair[]): Spelling {
  const scores = candidates.map((spelling) => pairs.filter((pair) => fits(spelling, pair)).length);
  return candidates[scores.indexOf(Math.max(...scores))]!;
}

/**
 * The filters of a placeholder. Unless the spelling has held for every kind of character, they begin with one that
 * lets only those characters pass for which it was seen to hold.
 */
export function filtersOf(spelling: Spelling, pairs: Pair[], hasAllKinds: boolean): string {
  const fitting = pairs.filter((pair) => fits(spelling, pair));
  const isProved = hasAllKinds && fitting.length === pairs.length && !spelling.some((each) => UNEVEN.includes(each));
  const seen = new Set(fitting.flatMap(({ given }) => [...given.replace(/[a-z\d]/gi, '')]));
  return (isProved ? '' : filterOf('only', [...seen].join(''))) + spelling.map((filter) => ` | ${filter}`).join('');
}
