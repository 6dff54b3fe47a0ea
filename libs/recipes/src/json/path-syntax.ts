import { ToolError } from '../errors.js';
import { memoize } from '../memoize.js';
import { show } from '../values.js';

/** An object's key, or an array's index; a negative one counts from the end. */
export type Member = string | number;

export type Segment =
  | { kind: 'member'; member: Member }
  | { kind: 'union'; members: Member[] }
  | { kind: 'wildcard' }
  | { kind: 'slice'; range: string }
  | { kind: 'descent' };

const NAME = /[^\s.[\]()=!<>&|'",*?]+/y;
const INDEX = /-?\d+/y;
const SLICE = /(?:-?\d+)?:(?:-?\d+)?(?::[1-9]\d*)?/y;
const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/sy;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/** Reads a path or an expression from left to right. */
export class Scanner {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly kind: string,
  ) {}

  /** Consumes and gives what a sticky expression matches here. */
  take(expression: RegExp): string | undefined {
    expression.lastIndex = this.at;
    const match = expression.exec(this.text)?.[0];
    if (match !== undefined) this.at += match.length;
    return match;
  }

  takeQuoted(): string | undefined {
    return this.take(QUOTED)
      ?.slice(1, -1)
      .replace(/\\(u[\da-fA-F]{4}|.)/gs, (_, code: string) =>
        code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
      );
  }

  end(): void {
    if (this.at < this.text.length) this.fail('the end');
  }

  fail(expected: string): never {
    const detail = `${show(this.text)} is not ${this.kind}: expected ${expected} at character ${this.at + 1}`;
    throw new ToolError('invalid_recipe', detail);
  }
}

export const parsePath = memoize((path): Segment[] => {
  const scanner = new Scanner(path, 'a JSONPath');
  const segments = takePath(scanner) ?? scanner.fail('"$"');
  scanner.end();
  return segments;
});

export function takePath(scanner: Scanner): Segment[] | undefined {
  if (!scanner.take(/\$/y)) return undefined;
  const segments: Segment[] = [];
  for (;;) {
    const dots = scanner.take(/\.\.?/y);
    if (dots === '..') segments.push({ kind: 'descent' });
    if (dots !== '.' && scanner.take(/\[ */y)) {
      segments.push(takeBracketed(scanner));
      if (!scanner.take(/ *\]/y)) scanner.fail('"]"');
    } else if (!dots) {
      return segments;
    } else if (scanner.take(/\*/y)) {
      segments.push({ kind: 'wildcard' });
    } else {
      segments.push({ kind: 'member', member: scanner.take(NAME) ?? scanner.fail('a name') });
    }
  }
}

function takeBracketed(scanner: Scanner): Segment {
  if (scanner.take(/\*/y)) return { kind: 'wildcard' };
  const range = scanner.take(SLICE);
  if (range) return { kind: 'slice', range };
  const member = takeMember(scanner);
  const members = [member];
  while (scanner.take(/ *, */y)) members.push(takeMember(scanner));
  return members.length > 1 ? { kind: 'union', members } : { kind: 'member', member };
}

function takeMember(scanner: Scanner): Member {
  const index = scanner.take(INDEX);
  if (index) return Number(index);
  return scanner.takeQuoted() ?? scanner.fail('a quoted name, an index, a slice or "*" (to filter, use "where")');
}

/** The segment that reaches this key, to be added to a path. */
export function pathKey(key: string): string {
  if (/^[A-Za-z_]\w*$/.test(key)) return `.${key}`;
  const escaped = key
    .replace(/['\\]/g, '\\$&')
    .replace(/\p{Cc}/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `['${escaped}']`;
}
