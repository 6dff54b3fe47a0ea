import { ToolError } from '../errors.js';
import type { Json } from '../types.js';
import { isContainer, numberIn, show } from '../values.js';
import { Scanner, takePath } from './path-syntax.js';
import { compileAccessor } from './path.js';

type Test = (page: Json) => boolean;
type Value = Json | undefined;

interface Operand {
  read: (page: Json) => Value;
  isNull?: boolean;
}

const SPACE = /\s*/y;
const ORDERINGS: Record<string, (left: number, right: number) => boolean> = {
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

/** Comparisons of paths and literals, or bare paths (`!` negates one), joined by `&&` and `||`. */
export function compileUntil(expression: string): (page: Json) => boolean {
  const scanner = new Scanner(expression, 'an "until" expression');
  const fail = (problem: string): never => {
    throw new ToolError('recipe_failed', `cannot tell whether the list has ended: ${show(expression)} ${problem}`);
  };
  const alternatives: Test[][] = [];
  do {
    const tests: Test[] = [];
    do tests.push(takeTest(scanner, fail));
    while (scanner.take(/&&/y));
    alternatives.push(tests);
  } while (scanner.take(/\|\|/y));
  scanner.end();
  return (page) => alternatives.some((tests) => tests.every((test) => test(page)));
}

function takeTest(scanner: Scanner, fail: (problem: string) => never): Test {
  const isNegated = scanner.take(/\s*!/y) !== undefined;
  const left = takeOperand(scanner);
  const operator = isNegated ? undefined : scanner.take(/[=!]=|[<>]=?/y);
  if (!operator) return (page) => isSet(left.read(page)) !== isNegated;

  const right = takeOperand(scanner);
  const ordering = ORDERINGS[operator];
  // A value that has gone must not pass for "not yet": only a comparison with null may meet one.
  const valueOf = (operand: Operand, page: Json): Json => {
    const value = operand.read(page);
    if (value !== undefined) return value;
    return left.isNull || right.isNull ? null : fail('names a value that the page lacks');
  };
  if (!ordering) return (page) => areEqual(valueOf(left, page), valueOf(right, page)) === (operator === '==');
  const numberOf = (operand: Operand, page: Json): number =>
    numberIn(valueOf(operand, page)) ?? fail('compares a value that is not a number');
  return (page) => ordering(numberOf(left, page), numberOf(right, page));
}

function takeOperand(scanner: Scanner): Operand {
  scanner.take(SPACE);
  const path = takePath(scanner);
  if (path?.some((segment) => segment.kind !== 'member')) scanner.fail('a path to one value');
  const literal = path ? undefined : takeLiteral(scanner);
  scanner.take(SPACE);
  return path ? { read: compileAccessor(path) } : { read: () => literal, isNull: literal === null };
}

function takeLiteral(scanner: Scanner): Json {
  const word = scanner.take(/true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?/y);
  if (word) return JSON.parse(word) as Json;
  return scanner.takeQuoted() ?? scanner.fail('a path, a number, a quoted text, true, false or null');
}

function areEqual(left: Json, right: Json): boolean {
  return typeof left === 'number' || typeof right === 'number' ? numberIn(left) === numberIn(right) : left === right;
}

function isSet(value: Value): boolean {
  return isContainer(value) ? Object.keys(value).length > 0 : Boolean(value);
}
