import fc from 'fast-check';

/** Characters and words that mean something to one parser or another. */
const TOKENS = [
  ...'"\'`\\^$&|;:,.=!?#%*+-_/<>()[]{}@~ \t\r\n\x000a9Ze',
  ...[
    '\ud800',
    '\udc00',
    '\ufeff',
    '\u2028',
    '\u202e',
    'é',
    '😀',
    '１',
    '%zz',
    '%00',
    '%ud8',
    '\\u',
    '\\U00110000',
    '\\x',
  ],
  ...['{{', '}}', '..', '--', '\r\n', '\\\n', '^\n', '&&', '[[', '{"', '<!--', '<b>', '<table>', '&a ', '*a', '- '],
  ...['__proto__', 'constructor', 'toString', 'null', 'NaN', '-0', '1e999', '99999999999999999999', '4294967296'],
];
const ODD_VALUES: unknown[] = [
  ...[null, true, 0, -1, 0.5, 1e308, 2 ** 53, '', ' ', '\0', '\ud800', 'constructor', '__proto__', 'http://', '{{'],
  ...[[], {}, [null], [[]], [''], { toString: 1, valueOf: 1 }, { length: 1e9 }, { $ref: '#' }, { type: 7 }],
];
const KINDS = ['insert', 'insert', 'insert', 'replace', 'replace', 'delete', 'delete', 'cut', 'copy', 'swell'] as const;

const edit = fc.record({
  kind: fc.noBias(fc.constantFrom(...KINDS)),
  at: fc.noBias(fc.nat()),
  length: fc.integer({ min: 1, max: 8 }),
  token: fc.noBias(fc.constantFrom(...TOKENS)),
  /** In a JSON value: which member, and what becomes of it. */
  member: fc.noBias(fc.nat()),
  change: fc.noBias(fc.constantFrom('text', 'text', 'value', 'value', 'drop', 'rename')),
});
type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

function editText(text: string, { kind, at: where, length, token }: Edit, swellTo: number): string {
  const at = where % (text.length + 1);
  const [before, piece, after] = [text.slice(0, at), text.slice(at, at + length), text.slice(at + length)];
  if (kind === 'insert') return before + token + piece + after;
  if (kind === 'replace') return before + token + after;
  if (kind === 'delete') return before + after;
  if (kind === 'cut') return before;
  if (kind === 'copy') return before + piece + piece + after;
  // A short piece repeated thousands of times is what makes a pattern backtrack or a recursion overflow.
  const unit = (length % 2 === 0 && piece) || token;
  return before + unit.repeat(swellTo / unit.length) + piece + after;
}

type Holder = Record<string, unknown>;

function membersOf(holder: Holder): [Holder, string][] {
  return Object.entries(holder).flatMap(([key, value]): [Holder, string][] => [
    [holder, key],
    ...(typeof value === 'object' && value !== null ? membersOf(value as Holder) : []),
  ]);
}

function editValue(root: unknown, change: Edit, swellTo: number): unknown {
  const copy = structuredClone({ root }) as Holder;
  const members = membersOf(copy);
  const [holder, key] = members[change.member % members.length]!;
  const value = holder[key];
  const set = (name: string, to: unknown) =>
    Object.defineProperty(holder, name, { value: to, enumerable: true, writable: true, configurable: true });
  if (change.change === 'text' && typeof value === 'string') set(key, editText(value, change, swellTo));
  else if (holder === copy || change.change === 'text' || change.change === 'value') {
    set(key, structuredClone(ODD_VALUES[change.at % ODD_VALUES.length]));
  } else if (Array.isArray(holder)) holder.splice(Number(key), 1);
  else if (delete holder[key] && change.change === 'rename') set(change.token, value);
  return copy.root;
}

/** One of the seeds with a few edits: to its characters if it is a text, and else to its members. */
export function mutationsOf<Seed>(seeds: Seed[], swellTo: number): fc.Arbitrary<Seed> {
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  return fc.tuple(fc.noBias(fc.constantFrom(...seeds)), edits).map(([seed, changes]) => {
    const apply = (value: unknown, change: Edit) =>
      typeof seed === 'string' ? editText(value as string, change, swellTo) : editValue(value, change, swellTo);
    return changes.reduce(apply, seed) as Seed;
  });
}
