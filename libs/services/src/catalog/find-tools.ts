import { areAkin, contentWords } from '#engine/explore/clues';
import { SYNONYMS } from '#engine/lexicon/fields';
import { ASKING_WORDS, MEANINGS } from '#engine/lexicon/meanings';
import { asText, scalarsOf, wordsIn, wordsOf } from '#engine/values/text';
import { isObject, type Json, memoizeWeakly } from '#recipes';
import type { DropletTool } from '../domain/droplet.js';

/** Of toolDrop's own tools, only the first three are known. */
export type Findable = Pick<DropletTool, 'name' | 'title' | 'summary'> &
  Partial<Pick<DropletTool, 'inputSchema' | 'outputSchema' | 'definition'>>;

const MAX_QUERY_WORDS = 20;
/** What a word is worth by where a tool has it. */
const PLACE = { name: 3, site: 2, field: 2, summary: 1 };
/** The share of that which is left by how it agrees with the query's word. */
const AGREEMENT = { same: 1, start: 0.6, meaning: 0.5 };
/** A longer summary has most words by chance, so each counts for less. */
const USUAL_SUMMARY_WORDS = 12;
/** A tool that fits much worse than the best has a word by chance, and would only fill an agent's context. */
const LEAST_SHARE_OF_BEST = 0.2;
const SHORTEST_START = 3;

const ASKING = new Set(wordsIn(ASKING_WORDS));
const GROUPS = [...MEANINGS, ...SYNONYMS].map(wordsIn);

interface Profile {
  worths: Map<string, number>;
  /** Of its examples' values. Those may be private, so they are not searched themselves. */
  forms: Set<string>;
}

const plain = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '');

/** "OPS-12" and "WEB-7" have one form. Undefined for a text without digits. */
function formOf(text: string): string | undefined {
  const bare = text.replace(/^[#"'(]+|[.,;:?!"')]+$/g, '');
  return /\d/.test(bare) ? bare.replace(/\p{L}+/gu, 'a').replace(/\d+/g, '0') : undefined;
}

/** The names and choices of a schema's fields, at any depth. */
function fieldTextsOf(schema: Json | undefined): string[] {
  if (!isObject(schema)) return [];
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return [
    ...properties.flatMap(([name, each]) => [name, ...fieldTextsOf(each)]),
    ...fieldTextsOf(schema.items),
    ...scalarsOf(schema.enum).map(String),
  ];
}

const profileOf = memoizeWeakly(
  ({ name, title, summary, inputSchema, outputSchema, definition }: Findable): Profile => {
    const worths = new Map<string, number>();
    const note = (text: string, worth: number): void => {
      for (const word of wordsOf(plain(text))) worths.set(word, Math.max(worth, worths.get(word) ?? 0));
    };
    note(`${name.replace(/^droplet_/, '')} ${title}`, PLACE.name);
    if (definition) note(new URL(definition.site).hostname.replace(/^[\d.]+$/, ''), PLACE.site);
    note([...fieldTextsOf(inputSchema), ...fieldTextsOf(outputSchema)].join(' '), PLACE.field);
    note(summary, PLACE.summary * Math.min(1, USUAL_SUMMARY_WORDS / contentWords(summary).length));
    const examples = (definition?.examples ?? []).flatMap(scalarsOf);
    return { worths, forms: new Set(examples.flatMap((value) => formOf(asText(value)) ?? [])) };
  },
);

/** How well a tool's word stands for this one of the query. */
function agreementWith(wanted: string): (word: string) => number {
  const related = new Set(GROUPS.filter((group) => group.some((each) => areAkin(each, wanted))).flat());
  const known = new Map<string, number>();
  const judge = (word: string): number => {
    if (areAkin(word, wanted) || word.replace(/ie$/, 'y') === wanted.replace(/ie$/, 'y')) return AGREEMENT.same;
    if (wanted.length >= SHORTEST_START && word.startsWith(wanted)) return AGREEMENT.start;
    return related.has(word) ? AGREEMENT.meaning : 0;
  };
  return (word) => known.get(word) ?? known.set(word, judge(word)).get(word)!;
}

function bestIn({ worths }: Profile, agreement: (word: string) => number): number {
  let best = 0;
  for (const [word, worth] of worths) best = Math.max(best, worth * agreement(word));
  return best;
}

/** For each part of the query, what it is worth to a tool. */
function partsOf(query: string): ((profile: Profile) => number)[] {
  const words = [...new Set(wordsOf(plain(query)))].slice(0, MAX_QUERY_WORDS);
  const telling = words.filter((word) => !ASKING.has(word) && (/^\d+$/.test(word) || contentWords(word).length > 0));
  const forms = [...new Set(query.split(/\s+/).flatMap((each) => formOf(each) ?? []))].slice(0, MAX_QUERY_WORDS);
  return [
    ...(telling.length > 0 ? telling : words)
      .map(agreementWith)
      .map((each) => (profile: Profile) => bestIn(profile, each)),
    ...forms.map((form) => (profile: Profile) => (profile.forms.has(form) ? PLACE.summary : 0)),
  ];
}

/**
 * The tools that fit a request, best first; all of them for an empty one. Its words are sought in a tool's name, site,
 * fields and summary, also as other words of the same meaning, and a value in it speaks for the tools that take such
 * values. What few tools have counts for more.
 */
export function findTools<Tool extends Findable>(tools: readonly Tool[], query: string): Tool[] {
  if (query.trim() === '') return [...tools];
  const entries = tools.map((tool) => ({ tool, profile: profileOf(tool), score: 0 }));
  for (const worthTo of partsOf(query)) {
    const worths = entries.map(({ profile }) => worthTo(profile));
    const rarity = Math.log(1 + entries.length / Math.max(1, worths.filter(Boolean).length));
    entries.forEach((entry, at) => (entry.score += rarity * worths[at]!));
  }
  const least = Math.max(0, ...entries.map(({ score }) => score)) * LEAST_SHARE_OF_BEST;
  const found = entries.filter(({ score }) => score > least);
  return found.sort((one, other) => other.score - one.score).map(({ tool }) => tool);
}
