import { escapePattern } from '#recipes';

export interface Pattern {
  pattern: string;
  cost: number;
  /** The word that announces the value, as in `severity: high`. */
  key?: string;
}

const NUMBER = '([-−]?\\d(?:[\\d.,]*\\d)?)';
const KEY = /([\p{L}_][\p{L}\d_]*)([ \t]*[:=]\s*["']?)$/u;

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
  if (/^\s+[\p{L}_]+:(\s|$)/u.test(line)) found.push({ pattern: '(?:\\s+[\\pL_]+:(?:\\s|$)|\\s*$)', cost: 0.6 });
  return found;
}

/** Patterns that would cut `text[start..end]` out by what stands around it. */
export function textPatterns(text: string, start: number, end: number): Pattern[] {
  const value = text.slice(start, end);
  const group = value.includes('\n') ? '([\\s\\S]+?)' : '(.+?)';
  const ends = closings(text.slice(end)).map((close) => ({ ...close, pattern: group + close.pattern }));
  if (!/\s/.test(value) && /^\s/.test(text.slice(end))) ends.push({ pattern: '(\\S+)', cost: 2.5 });
  return openings(text.slice(0, start)).flatMap((open) =>
    ends.map((close) => ({
      pattern: `(?m)${open.pattern}${close.pattern}`,
      cost: open.cost + close.cost,
      key: open.key,
    })),
  );
}

/** A number ends by itself, so one side is enough. */
export function numberPatterns(text: string, start: number, end: number): Pattern[] {
  const opened = openings(text.slice(0, start)).map((open) => ({ ...open, pattern: `(?m)${open.pattern}${NUMBER}` }));
  const unit = /^\s*(\p{L}+?)s?(?!\p{L})|^\s*([%€£$°])/u.exec(text.slice(end, end + 40));
  const closed = unit ? [{ pattern: `${NUMBER}\\s*${escapePattern(unit[1] ?? unit[2]!)}`, cost: 0, key: unit[1] }] : [];
  return [...closed, ...opened.map((open) => ({ ...open, cost: open.cost + 0.3 }))];
}
