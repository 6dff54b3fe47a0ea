import { CORE_SCHEMA, legacyMapTag, load, mergeTag, seqTag, strTag } from 'js-yaml';
import type { Json } from '../types.js';
import { parseJson } from './parse.js';

const MAX_DEPTH = 256;
const MAX_MERGED_KEYS = 200_000;
/** How much aliases may add, in values and characters. A few lines of them can stand for gigabytes. */
const MAX_GROWTH = 5_000_000;

const ANY_OTHER_TAG = { tagName: '', matchByTagPrefix: true };

/** Descriptions come with their makers' own tags (`!Ref`), and with a template's `{{holes}}`, which are maps as keys. */
const schema = CORE_SCHEMA.withTags(
  mergeTag,
  legacyMapTag,
  ...[strTag, seqTag, legacyMapTag].map((tag) => ({ ...tag, ...ANY_OTHER_TAG })),
);

/** Stops at the first error, and gives a tree in which nothing is shared. */
export function parseYaml(text: string): Json {
  const document = load(text, { schema, json: true, maxDepth: MAX_DEPTH, maxTotalMergeKeys: MAX_MERGED_KEYS });
  let room = text.length + MAX_GROWTH;
  const measured = (key: string, value: unknown): unknown => {
    room -= 1 + key.length + (typeof value === 'string' ? value.length : 0);
    if (room < 0) throw new Error('its aliases repeat too much');
    return value;
  };
  return parseJson(JSON.stringify(document, measured));
}
