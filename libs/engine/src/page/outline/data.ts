import type { Json } from '#recipes';
import type { Redact } from '../../session/redact.js';
import { groupBy, unique } from '../../values/text.js';
import { leavesOf, pathOfAll, type Leaf } from '../json-leaves.js';
import { LEFT_OUT, namesSecret, quoted } from './quoting.js';

const VALUES_SHOWN = 2;
const VALUE_LENGTH = 80;

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** JSON as its paths, each with a value or two, in at most `size` characters. Those near a value that `isSought` are kept first. */
export function dataOutline(json: Json, isSought: (value: Json) => boolean, size: number, hide: Redact): string[] {
  const paths = [...groupBy(leavesOf(json), ({ keys }) => pathOfAll(keys))].map(([path, leaves]) => ({
    path,
    leaves,
    hits: leaves.filter(({ value }) => isSought(value)),
  }));
  const sought = paths.filter(({ hits }) => hits.length > 0).slice(0, 20);
  const nearness = (path: string): number => Math.max(0, ...sought.map((each) => sharedStart(each.path, path)));
  const shown = ({ keys, value }: Leaf): string => {
    if (keys.some((key) => typeof key === 'string' && namesSecret(key)) && !isSought(value)) return LEFT_OUT;
    return typeof value === 'string' ? quoted(value, VALUE_LENGTH, hide) : hide(JSON.stringify(value));
  };
  const lines = new Map<string, string>();
  let room = size;
  for (const { path, leaves, hits } of paths.toSorted((a, b) => nearness(b.path) - nearness(a.path))) {
    const values = unique([...hits, ...leaves])
      .slice(0, VALUES_SHOWN)
      .map(shown);
    const line = `${path}: ${values.join(', ')}${leaves.length > values.length ? ` … ${leaves.length} in all` : ''}`;
    if ((room -= line.length + 1) < 0) break;
    lines.set(path, line);
  }
  const rest = paths.length - lines.size;
  return [...paths.flatMap(({ path }) => lines.get(path) ?? []), ...(rest > 0 ? [`… ${rest} more paths`] : [])];
}
