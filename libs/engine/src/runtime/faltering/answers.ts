import { isObject, type Json } from '#recipes';
import type { Exchange } from '../../net/types.js';
import { isDocument } from './cut-off.js';

const DOCUMENT = '<html>';
const TEXT = '<text>';

function outlineOf(body: string): string[] {
  try {
    const json = JSON.parse(body) as Json;
    return isObject(json) ? Object.keys(json) : [];
  } catch {
    return [isDocument(body) ? DOCUMENT : TEXT];
  }
}

/** By path, the members of the latest answer that a page's script got. */
function outlinesOf(exchanges: readonly Exchange[]): Map<string, string[]> {
  const answered = exchanges.filter(({ kind, status, body }) => kind === 'data' && status === 200 && body !== '');
  const bodies = new Map(answered.map(({ url, body }) => [new URL(url).pathname, body]));
  return new Map([...bodies].map(([path, body]) => [path, outlineOf(body)]));
}

/** Names each answer to a page's script that has lost members which the `sound` ones from its path had, and has others. */
export function strayAnswers(exchanges: readonly Exchange[], sound: readonly Exchange[]): string[] {
  const known = outlinesOf(sound);
  return [...outlinesOf(exchanges)].flatMap(([path, members]) => {
    const usual = known.get(path);
    if (!usual) return [];
    const others = members.filter((member) => !usual.includes(member));
    const hasLost = usual.length === 0 || usual.some((member) => !members.includes(member));
    return others.length > 0 && hasLost ? `${path} answers with ${others.join(', ')}` : [];
  });
}

/** A path that had answered with data has sent a whole page, as a site does that is being maintained. */
export function hasPageForData(exchanges: readonly Exchange[], sound: readonly Exchange[]): boolean {
  const known = outlinesOf(sound);
  return [...outlinesOf(exchanges)].some(
    ([path, [first]]) => first === DOCUMENT && known.has(path) && known.get(path)![0] !== DOCUMENT,
  );
}
