import { type GotoStep, type HttpStep, percentDecoded, type Recipe, type Step } from '#recipes';
import { leavesOf } from '../../page/json-leaves.js';
import { COMMON_HEADERS, isOpaque, opaquePiecesOf } from '../../request/opaque.js';

export type RequestStep = HttpStep | GotoStep;

/** A value that a recipe sends for any input. */
export interface Constant {
  value: string;
  place: 'path' | 'header' | 'parameter';
  isOpaque: boolean;
  step: RequestStep;
}

const PARTS = ['url', 'query', 'headers', 'form', 'multipart', 'json'] as const;
const PLACEHOLDER = /\{\{[^}]*\}\}/g;
const MIN_LENGTH = 4;
/** A shorter value would be found inside others. */
const MIN_INSIDE_LENGTH = 8;

function requestsIn(steps: readonly Step[]): RequestStep[] {
  return steps.flatMap((step) => {
    if (step.op === 'http' || step.op === 'goto') return step;
    return requestsIn(step.op === 'each' ? step.steps : step.op === 'lookup' ? (step.refresh ?? []) : []);
  });
}

export function constantsOf({ steps }: Recipe): Constant[] {
  return requestsIn(steps).flatMap((step) => {
    const { headers = {}, query, form, multipart, json } = step as HttpStep;
    const within = (place: Constant['place'], text: string): Constant[] => {
      const pieces = opaquePiecesOf(text.replace(PLACEHOLDER, ' '));
      const isWhole = place !== 'path' && pieces.length === 0 && text.length >= MIN_LENGTH && !text.includes('{{');
      return (isWhole ? [text] : pieces).map((value) => ({ value, place, isOpaque: isOpaque(value), step }));
    };
    const parameters = leavesOf([query, form, multipart, json].map((part) => part ?? null));
    return [
      ...step.url
        .replace(/^https?:\/\/[^/]*/, '')
        .split(/[/?&=#]/)
        .flatMap((piece) => within('path', percentDecoded(piece))),
      ...Object.entries(headers).flatMap(([name, text]) => (COMMON_HEADERS.has(name) ? [] : within('header', text))),
      ...parameters.flatMap(({ value }) => (typeof value === 'string' ? within('parameter', value) : [])),
    ];
  });
}

/** The steps with other text wherever their requests have the value. */
export function withReplaced(steps: readonly Step[], value: string, other: string): Step[] {
  const replace = (_: string, text: unknown): unknown => {
    if (typeof text !== 'string') return text;
    if (value.length < MIN_INSIDE_LENGTH) return text === value ? other : text;
    return text.replaceAll(value, () => other).replaceAll(encodeURIComponent(value), () => other);
  };
  return steps.map((step): Step => {
    if (step.op === 'each') return { ...step, steps: withReplaced(step.steps, value, other) };
    if (step.op === 'lookup' && step.refresh) return { ...step, refresh: withReplaced(step.refresh, value, other) };
    if (step.op !== 'http' && step.op !== 'goto') return step;
    const parts = Object.entries(step).filter(([name]) => PARTS.some((part) => part === name));
    return { ...step, ...(JSON.parse(JSON.stringify(Object.fromEntries(parts)), replace) as object) };
  });
}
