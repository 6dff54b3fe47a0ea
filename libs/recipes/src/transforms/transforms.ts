import { ToolError } from '../errors.js';
import { parseHtml } from '../html/parse.js';
import { textOf } from '../html/text.js';
import { compilePattern } from '../pattern.js';
import { percentDecoded, queryOf } from '../query.js';
import type { Json, Transform } from '../types.js';
import { collapse, isContainer, own, show } from '../values.js';
import { compileDate } from './date.js';
import { checkUnit, divide, parseDuration, parseNumber } from './number.js';

type Scalar = string | number | boolean;
/** The page that relative addresses stand on. */
type Base = { resolve(address: string): URL };
type Apply<T> = (value: T, page: Base) => Json | undefined;

const CASES = {
  upper: (text: string) => text.toUpperCase(),
  lower: (text: string) => text.toLowerCase(),
  title: (text: string) => text.toLowerCase().replace(/(?<![\p{L}\p{M}\p{N}'’])\p{L}/gu, (char) => char.toUpperCase()),
};

export function applyTransforms(value: Json, transforms: Transform[], page: Base): Json {
  return compileTransforms(transforms)(value, page) ?? null;
}

/** Gives null for an empty value, and undefined when a pattern finds nothing, be it in an empty value. */
export function compileTransforms(transforms: readonly Transform[]): Apply<Json> {
  const steps = transforms.map((transform) => ({ op: transform.op, apply: compileTransform(transform) }));
  return (start, page) => {
    let value: Json | undefined = start;
    for (const { op, apply } of steps) {
      if (value === null || value === '') {
        if (op === 'pattern') return undefined;
        continue;
      }
      if (op === 'text' && isContainer(value)) value = JSON.stringify(value);
      if (isContainer(value)) throw new ToolError('recipe_failed', `"${op}" cannot apply to a list or an object`);
      value = apply(value, page);
      if (value === undefined) return undefined;
    }
    return value === '' ? null : value;
  };
}

function compileTransform(transform: Transform): Apply<Scalar> {
  switch (transform.op) {
    case 'trim':
      return (value) => (typeof value === 'string' ? value.trim() : value);
    case 'case':
      return (value) => CASES[transform.to](String(value));
    case 'number':
      return (value) => {
        if (typeof value === 'boolean') throw new ToolError('recipe_failed', `cannot read ${value} as a number`);
        if (transform.units && typeof value === 'string') checkUnit(value, transform.units);
        const parse = transform.sixtieths ? parseDuration : parseNumber;
        const number = typeof value === 'number' ? value : parse(value, transform.decimal);
        return number === null || transform.divideBy === undefined ? number : divide(number, transform.divideBy);
      };
    case 'date': {
      const convert = compileDate(transform.from, transform.to, transform.locale);
      return (value) => convert(String(value));
    }
    case 'url':
      return (value, page) => {
        const url = page.resolve(String(value));
        const { param } = transform;
        return param === undefined ? url.href : (url.searchParams.get(param) ?? queryOf(url).get(param));
      };
    case 'decode':
      return (value) => percentDecoded(String(value));
    case 'pattern': {
      const pattern = compilePattern(transform.pattern);
      return (value) => pattern.extract(String(value));
    }
    case 'lookup':
      return (value) => {
        const key = [String(value), collapse(String(value))].find((text) => Object.hasOwn(transform.table, text));
        if (key === undefined) throw new ToolError('recipe_failed', `the lookup table lacks ${show(value)}`);
        return own(transform.table, key);
      };
    case 'text':
      return (value) => (transform.html ? textOf(parseHtml(`<body>${value}`)) : String(value));
  }
}
