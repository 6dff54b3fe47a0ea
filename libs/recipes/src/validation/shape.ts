import { z } from 'zod';
import { isContainer, isObject } from '../values.js';
import { Location } from './location.js';

type Issue = z.core.$ZodIssue;

export const MAX_DOCUMENT_SIZE = 4_000_000;
const MAX_DOCUMENT_DEPTH = 64;

/** Gives a copy of the value, with its keys in their own order, if it fits the schema. */
export function parseShape<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  if (!isContainer(value) || Array.isArray(value)) new Location().fail(`${what} must be a JSON object`);
  checkBounds(value, [], { size: 0 });
  const copy = JSON.parse(JSON.stringify(value)) as T;
  const issue = schema.safeParse(copy, { reportInput: true }).error?.issues[0];
  if (issue) report(issue, new Location());
  return copy;
}

function checkBounds(value: unknown, keys: PropertyKey[], total: { size: number }): void {
  const fail = (problem: string): never => new Location().at(...keys.slice(0, 8)).fail(problem);
  total.size += 1 + (typeof value === 'string' ? value.length : 0) + String(keys.at(-1)).length;
  if (total.size > MAX_DOCUMENT_SIZE) fail(`the document is larger than ${MAX_DOCUMENT_SIZE} characters`);
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) fail('is not a JSON value');
  if (!isContainer(value)) return;
  if (keys.length >= MAX_DOCUMENT_DEPTH) fail(`is nested more than ${MAX_DOCUMENT_DEPTH} levels deep`);
  // zod passes over this key, so what it holds would go unchecked.
  if (Object.hasOwn(value, '__proto__')) fail('"__proto__" cannot be used as a name');
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    keys.push(key);
    checkBounds(member, keys, total);
    keys.pop();
  }
}

function report(issue: Issue, parent: Location): never {
  const location = parent.at(...issue.path);
  if (issue.code === 'unrecognized_keys') return location.at(issue.keys[0] ?? '').fail('is not a known property here');
  if (issue.input === undefined) return location.fail('is missing');
  if (issue.code === 'invalid_key') return location.fail(`the name ${issue.issues[0]?.message ?? 'is not valid'}`);
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    const [closest] = issue.errors.toSorted((a, b) => distance(a) - distance(b));
    if (closest?.[0] && !closest.some(isOtherType)) return report(closest[0], location);
    const types = issue.errors.flat().flatMap((branch) => (isOtherType(branch) ? [branch.expected] : []));
    return location.fail(`expected ${[...new Set(types)].join(' or ')}`);
  }
  return location.fail(issue.message.replace(/^Invalid input: /, '').replace(/^[A-Z]/, (char) => char.toLowerCase()));
}

/** How far a value is from one branch of a union: the nearest is the one that its author meant. */
function distance(issues: Issue[]): number {
  const weigh = (issue: Issue): number =>
    isOtherType(issue) ? 1000 : issue.code === 'unrecognized_keys' ? 2 * issue.keys.length : 1;
  return issues.reduce((sum, issue) => sum + weigh(issue), 0);
}

function isOtherType(issue: Issue): issue is z.core.$ZodIssueInvalidType {
  return issue.code === 'invalid_type' && issue.path.length === 0;
}

export function isChainFile(value: unknown): boolean {
  return isObject(value) && isObject(value.tool) && 'chain' in value.tool;
}
