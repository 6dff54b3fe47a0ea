import { escapePattern } from '#recipes';

export interface Pattern {
  pattern: string;
  cost: number;
  /** The word that announces the value, as in `severity: high`. */
  key?: string;
}

const NUMBER = '([-−]?\\d(?:[\\d.,]*\\d)?)';
const KEY = /([\p{L}_][\p{L}\d_]*)([ \t]*[:：=]\s*["']?)$/u;
/** A letter of a script that puts no spaces between words. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;
const MAX_PARTS = 8;
const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Part of a word or number is a coincidence, but for a prefix such as the v of v2.0. */
export function isInsideWord(text: string, at: number): boolean {
  const edge = at > 0 ? text.slice(at - 1, at + 1) : '';
  return /^(\p{L}\p{L}|\d\d)$/u.test(edge) && !UNSPACED.test(edge);
}

/** Where no spaces part them, words are told by the runtime's dictionary. */
function wordsIn(text: string): string[] {
  return [...WORDS.segment(text)].map(({ segment }) => segment);
}

/** A literal in which any number or space may stand for the one seen. */
export function loosely(literal: string): string {
  return literal
    .split(/(\d[\d,.]*\d|\d|\s+)/)
    .map((piece) => (/^\d/.test(piece) ? '\\d[\\d,.]*' : /^\s/.test(piece) ? '\\s+' : escapePattern(piece)))
    .join('');
}

function openings(before: string): Pattern[] {
  if (before.trim() === '') return [{ pattern: '\\A\\s*', cost: 0 }];
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const found: Pattern[] = [];
  const key = KEY.exec(before.slice(-80));
  if (key) found.push({ pattern: `(?:^|[^\\pL_])${loosely(key[0])}`, cost: 0.6, key: key[1] });
  if (line.trim() && line.length <= 24) found.push({ pattern: `^\\s*${loosely(line.trimStart())}`, cost: 1.2 });
  const word = /\p{L}+\s*[^\p{L}\p{N}\s]?\s*$/u.exec(before.slice(-40))?.[0];
  if (word) found.push({ pattern: loosely(word), cost: 2.2 });
  if (UNSPACED.test(line.slice(-1))) found.push({ pattern: loosely(wordsIn(line.slice(-20)).at(-1)!), cost: 2 });
  const sign = /\s?[^\p{L}\p{N}\s]\s*$/u.exec(line.slice(-8))?.[0];
  if (sign) found.push({ pattern: loosely(sign), cost: 2 }, { pattern: `.*${loosely(sign)}`, cost: 2.4 });
  return found;
}

function closings(after: string): Pattern[] {
  const line = after.split('\n', 1)[0]!;
  if (line.trim() === '') return [{ pattern: '[ \\t]*$', cost: 0 }];
  const found: Pattern[] = [];
  if (line.length <= 24) found.push({ pattern: `${loosely(line.trimEnd())}\\s*$`, cost: 0.8 });
  const sign = /^\s*[^\p{L}\p{N}\s]/u.exec(line)?.[0];
  if (sign) found.push({ pattern: loosely(sign), cost: /["']/.test(sign) ? 0.5 : 1.2 });
  const word = /^\s+\p{L}+/u.exec(line)?.[0];
  if (word) found.push({ pattern: loosely(word), cost: 1.8 });
  if (UNSPACED.test(line.charAt(0))) found.push({ pattern: loosely(wordsIn(line.slice(0, 20))[0]!), cost: 1.8 });
  if (/^\s+[\p{L}_]+:(\s|$)/u.test(line)) found.push({ pattern: '(?:\\s+[\\pL_]+:(?:\\s|$)|\\s*$)', cost: 0.6 });
  return found;
}

/**
 * A whole line, or a whole part between like signs, counted from the start and from the end. The two differ where
 * a row has more parts or fewer, which is where a position cannot be trusted.
 */
function counted(text: string, start: number, end: number): Pattern[] {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const signs = [/(\n|[^\p{L}\p{N}\s]) *$/u.exec(before.slice(-8))?.[1], /^ *(\n|[^\p{L}\p{N}\s])/u.exec(after)?.[1]];
  const [sign, other = sign] = signs.filter((each) => each !== undefined);
  const isWholePart = (signs[0] ?? !before.trim()) && (signs[1] ?? !after.trim());
  if (!sign || sign !== other || !isWholePart || text.slice(start, end).includes(sign)) return [];
  const [earlier, later] = [before, after].map((side) => side.split(sign).length - 1) as [number, number];
  if (earlier + later >= MAX_PARTS) return [];
  const mark = sign === '\n' ? '\\n' : escapePattern(sign).replace('-', '\\-');
  const part = `[^${mark}]`;
  const value = `\\s*(${part}*[^${mark}\\s])`;
  const cost = sign === '\n' ? 1.2 : 1.7;
  return [
    { pattern: `\\A(?:${part}*${mark}){${earlier}}${value}`, cost: cost + earlier / 10 },
    { pattern: `${earlier > 0 ? mark : ''}${value} *(?:${mark}${part}*){${later}}\\z`, cost: cost + 0.3 + later / 10 },
  ];
}

/** Patterns that cut a value of a known form out of a text: by what stands before it, or by its form if it is alone. */
export function shapedPatterns(text: string, start: number, shape: string, isAlone: boolean): Pattern[] {
  const value = `(${shape})(?:\\D|$)`;
  const opened = openings(text.slice(0, start)).map((open) => ({
    ...open,
    pattern: `(?m)${open.pattern}${value}`,
    cost: open.cost + 0.3,
  }));
  return [{ pattern: shape.startsWith('\\d') ? `(?:^|\\D)${value}` : value, cost: isAlone ? 0 : 3 }, ...opened];
}

/** Patterns that would cut `text[start..end]` out by what stands around it. */
export function textPatterns(text: string, start: number, end: number): Pattern[] {
  const value = text.slice(start, end);
  const group = value.includes('\n') ? '([\\s\\S]+?)' : '(.+?)';
  const ends = closings(text.slice(end)).map((close) => ({ ...close, pattern: group + close.pattern }));
  if (!/\s/.test(value) && /^\s/.test(text.slice(end))) ends.push({ pattern: '(\\S+)', cost: 2.5 });
  const surrounded = openings(text.slice(0, start)).flatMap((open) =>
    ends.map((close) => ({
      pattern: `(?m)${open.pattern}${close.pattern}`,
      cost: open.cost + close.cost,
      key: open.key,
    })),
  );
  return [...surrounded, ...counted(text, start, end)];
}

/** A number ends by itself, so one side is enough. */
export function numberPatterns(text: string, start: number, end: number, isLine: boolean): Pattern[] {
  const opened = openings(text.slice(0, start)).map((open) => ({ ...open, pattern: `(?m)${open.pattern}${NUMBER}` }));
  const unit = /^\s*(\p{L}+?)s?(?!\p{L})|^\s*([%€£$°])/u.exec(text.slice(end, end + 40));
  const word = unit?.[1] && UNSPACED.test(unit[1]) ? wordsIn(unit[1])[0] : unit?.[1];
  const closed = unit ? [{ pattern: `${NUMBER}\\s*${escapePattern(word ?? unit[2]!)}`, cost: 0, key: word }] : [];
  const endsLine = isLine && start > 0 && /^\s/.test(text.slice(start - 1)) && /^ *(\n|$)/.test(text.slice(end));
  const last = endsLine ? [{ pattern: `(?m)\\s${NUMBER} *$`, cost: 3 }] : [];
  return [...closed, ...opened.map((open) => ({ ...open, cost: open.cost + 0.3 })), ...last];
}
