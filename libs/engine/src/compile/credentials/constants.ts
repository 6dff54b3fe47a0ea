import { type GotoStep, type HttpStep, percentDecoded, type Recipe, type Step, splitQuery } from '#recipes';
import { leavesOf } from '../../page/json-leaves.js';
import { COMMON_HEADERS, isOpaque, opaquePiecesOf } from '../../request/opaque.js';
import { asText } from '../../values/text.js';

export type RequestStep = HttpStep | GotoStep;

/** A value that a recipe sends for any input. */
export interface Constant {
  value: string;
  place: 'path' | 'header' | 'parameter';
  isOpaque: boolean;
  step: RequestStep;
}

const PARTS = ['url', 'query', 'headers', 'form', 'multipart', 'json'] as const;
const ORIGIN = /^https?:\/\/[^/]*/;
const PLACEHOLDER = /\{\{[^}]*\}\}/g;
/** A shorter one is guessed in a moment, and protects nothing. */
const MIN_LENGTH = 4;
/** A shorter value would be found inside others. */
export const MIN_INSIDE_LENGTH = 8;

function requestsIn(steps: readonly Step[]): RequestStep[] {
  return steps.flatMap((step) => {
    if (step.op === 'http' || step.op === 'goto') return step;
    if (step.op === 'expect') return requestsIn(step.pages?.steps ?? []);
    return requestsIn(step.op === 'each' ? step.steps : step.op === 'lookup' ? (step.refresh ?? []) : []);
  });
}

export function constantsOf({ steps }: Recipe): Constant[] {
  return requestsIn(steps).flatMap((step) => {
    const { headers = {}, query, form, multipart, json } = step as HttpStep;
    const within = (place: Constant['place'], text: string): Constant[] => {
      const pieces = opaquePiecesOf(text.replace(PLACEHOLDER, ' '));
      // The words of a path are its pages' own.
      const mayBeKey = place !== 'path' || /\d/.test(text);
      const isWhole = mayBeKey && pieces.length === 0 && text.length >= MIN_LENGTH && !text.includes('{{');
      return (isWhole ? [text] : pieces).map((value) => ({ value, place, isOpaque: isOpaque(value), step }));
    };
    const parameters = leavesOf([query, form, multipart, json].map((part) => part ?? null));
    const [path = '', search = ''] = step.url.replace(ORIGIN, '').split('?');
    const values = [
      ...splitQuery(search).flatMap(({ text }) => [...new URLSearchParams(text).values()]),
      ...parameters.map(({ value }) => value),
    ];
    return [
      ...path.split(/[/&;=#]/).flatMap((piece) => within('path', percentDecoded(piece))),
      ...Object.entries(headers).flatMap(([name, text]) => (COMMON_HEADERS.has(name) ? [] : within('header', text))),
      ...values.flatMap((value) =>
        typeof value === 'string' || Number.isInteger(value) ? within('parameter', asText(value)) : [],
      ),
    ];
  });
}

/** The steps with other text wherever their requests have the value. */
export function withReplaced(steps: readonly Step[], value: string, other: string): Step[] {
  const inAddress = (url: string): string =>
    url.replace(/(?<=[/=])[^/?&;=#]+(?=$|[/?&;#])/g, (piece) => (percentDecoded(piece) === value ? other : piece));
  const replace = (name: string, text: unknown): unknown => {
    if (typeof text === 'number' && String(text) === value)
      return other.startsWith('{{') ? other.replace('}}', '|number}}') : Number(other);
    if (typeof text !== 'string') return text;
    if (value.length < MIN_INSIDE_LENGTH) return text === value ? other : name === 'url' ? inAddress(text) : text;
    return (name === 'url' ? inAddress(text) : text)
      .replaceAll(value, () => other)
      .replaceAll(encodeURIComponent(value), () => other);
  };
  return steps.map((step): Step => {
    if (step.op === 'each') return { ...step, steps: withReplaced(step.steps, value, other) };
    if (step.op === 'lookup' && step.refresh) return { ...step, refresh: withReplaced(step.refresh, value, other) };
    if (step.op === 'expect' && step.pages)
      return { ...step, pages: { ...step.pages, steps: withReplaced(step.pages.steps, value, other) } };
    if (step.op !== 'http' && step.op !== 'goto') return step;
    const parts = Object.entries(step).filter(([name]) => PARTS.some((part) => part === name));
    return { ...step, ...(JSON.parse(JSON.stringify(Object.fromEntries(parts)), replace) as object) };
  });
}
