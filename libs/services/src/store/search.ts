const MAX_QUERY_WORDS = 20;
/** Weights of a match in the first text of an item, and in a later one. */
const [IN_NAME, ELSEWHERE] = [3, 1];
const SHORTEST_STEM = 3;

/**
 * The items that have any word of the query, or one that starts with it, best first; all of them for an empty query. A word that few items have
 * counts for more, so "the" and "list" decide little.
 */
export function search<Item>(items: Item[], query: string, textsOf: (item: Item) => string[]): Item[] {
  if (query.trim() === '') return items;
  const entries = items.map((item) => ({ item, texts: textsOf(item).map(wordsOf), score: 0 }));
  const asked = wordsOf(query).slice(0, MAX_QUERY_WORDS);
  for (const wanted of new Set(asked)) {
    // "a" and "to" begin too many words, but the last word may still be being typed.
    const isWhole = wanted.length < SHORTEST_STEM && wanted !== asked.at(-1);
    const stem = stemOf(wanted);
    const fits = (word: string): boolean => (isWhole ? word === wanted : word.startsWith(stem));
    const matches = entries
      .map((entry) => ({ entry, place: entry.texts.findIndex((words) => words.some(fits)) }))
      .filter(({ place }) => place >= 0);
    const rarity = Math.log(1 + entries.length / matches.length);
    for (const { entry, place } of matches) entry.score += rarity * (place === 0 ? IN_NAME : ELSEWHERE);
  }
  const found = entries.filter(({ score }) => score > 0);
  return found.sort((one, other) => other.score - one.score).map(({ item }) => item);
}

/** Without accents. */
function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Without an English plural's ending, so that "cities" finds "city". */
function stemOf(word: string): string {
  const stem = word.replace(/(?:ies|y|e?s|e)$/, '');
  return stem.length < SHORTEST_STEM ? word.replace(/(?<=...)s$/, '') : stem;
}
