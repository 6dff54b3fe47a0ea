import type { Comparison, StepChange } from '#client';
import { oneLine } from './output.js';

/** Each setting that differs, by its path, as it was (`-`) and as it is (`+`). */
export function formatComparison({ from, to, steps, fallbackSteps, properties }: Comparison): string {
  const parts = [
    ...steps.map((change) => formatStep('Step', change)),
    ...fallbackSteps.map((change) => formatStep('Fallback step', change)),
    ...properties.map(({ property, before, after }) => [oneLine(property), ...differences(before, after)].join('\n')),
  ];
  if (parts.length === 0) return `Versions ${from} and ${to} are the same.`;
  return [`--- version ${from}\n+++ version ${to}`, ...parts].join('\n\n');
}

function formatStep(title: string, change: StepChange): string {
  const { op: oldOp, ...before } = 'before' in change ? change.before : { op: undefined };
  const { op = oldOp, ...after } = 'after' in change ? change.after : { op: undefined };
  return [`${title} ${change.index + 1} (${op}) is ${change.kind}`, ...differences(before, after)].join('\n');
}

/** With `opensLists` each entry of a list has its own path. */
export function differences(before: unknown, after: unknown, opensLists = false): string[] {
  const [olds, news] = [new Map(leavesOf(before, opensLists)), new Map(leavesOf(after, opensLists))];
  const line = (sign: string, path: string, value?: string): string[] =>
    value === undefined ? [] : [`${sign} ${path && `${oneLine(path)}: `}${value}`];
  return [...new Set([...olds.keys(), ...news.keys()])]
    .filter((path) => olds.get(path) !== news.get(path))
    .flatMap((path) => [...line('-', path, olds.get(path)), ...line('+', path, news.get(path))]);
}

function leavesOf(value: unknown, opensLists: boolean, path = ''): [string, string][] {
  if (value === undefined) return [];
  const entries =
    value !== null && typeof value === 'object' && (opensLists || !Array.isArray(value))
      ? Object.entries(value)
      : undefined;
  if (!entries || (entries.length === 0 && path)) return [[path, JSON.stringify(value)]];
  return entries.flatMap(([key, inner]) => leavesOf(inner, opensLists, path ? `${path}.${key}` : key));
}
