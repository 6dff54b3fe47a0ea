import { filterOf, type Json, type JsonObject, type Template } from '#recipes';
import { isPagingName } from '../../lexicon/parameters.js';
import { DeadEnd } from '../../probe/study.js';
import type { Binding } from '../../request/binding.js';
import type { Placing } from '../../request/placing.js';
import { partId, valueIn, type Part, type RequestShape } from '../../request/shape.js';
import { datesIn } from '../../solve/values/dates.js';
import { asText } from '../../values/text.js';
import { counterparts } from './counterparts.js';

type Templates = Placing['templates'];

export function partsWith({ placeholder }: Binding, templates: Templates): Part[] {
  return [...templates].flatMap(([part, template]) => (template?.includes(`{{${placeholder}`) ? part : []));
}

/** The filters that put these texts around a value, and nothing where it is left out. */
export function surrounding(before: string, after: string): string {
  return (before && filterOf('before', before)) + (after && filterOf('after', after));
}

function sharedLength(a: string[], b: string[]): number {
  const at = a.findIndex((sign, index) => sign !== b[index]);
  return at < 0 ? a.length : at;
}

/** The template of a part that is `other` without the input: what stands around the value may go with it. */
function withDefault(template: Template, { value }: Part, { placeholder, sent }: Binding, other?: Json): Template {
  const start = template.indexOf(`{{${placeholder}`);
  const end = template.indexOf('}}', start);
  const [left, inner, right] = [template.slice(0, start), template.slice(start, end), template.slice(end + 2)];
  const or = (given?: Json): string => (given === undefined ? '' : filterOf('or', given));
  const at = value.indexOf(sent);
  if (left + right === '') return `${inner}${or(other)}}}`;
  if (at < 0) return template;

  const [head, tail, text] = [value.slice(0, at), value.slice(at + sent.length), asText(other ?? '')];
  const keptEnd = sharedLength(tail.split('').reverse(), text.split('').reverse());
  const rest = text.slice(0, text.length - keptEnd);
  const keptStart = sharedLength(head.split(''), rest.split(''));
  // The space between two optional terms goes with the first.
  const before = [head.slice(keptStart), head.slice(keptStart).trimStart()].find((each) => left.endsWith(each));
  const after = tail.slice(0, tail.length - keptEnd);
  if (before === undefined || !right.startsWith(after)) return template;
  const instead = other === undefined ? undefined : rest.slice(keptStart);
  const whole = `${inner}${surrounding(before, after)}${or(instead)}}}`;
  return left.slice(0, left.length - before.length) + whole + right.slice(after.length);
}

/**
 * Makes a request without the input what its `twin` is, which the page made with that control left alone. A constant that
 * the twin lacks, such as an operator, comes and goes with the input if `isBound` says so.
 */
export function leaveOutLike(
  twin: RequestShape,
  binding: Binding,
  shape: RequestShape,
  templates: Templates,
  isBound: (part: Part) => boolean,
): void {
  const own = partsWith(binding, templates);
  for (const [part, other] of own.length > 0 ? counterparts(shape, twin, own) : []) {
    const isOwn = own.includes(part);
    if (!isOwn && (templates.has(part) || isPagingName(part.name) || !isBound(part))) continue;
    if (isOwn && binding.patterns && (datesIn(asText(other)).length > 0 || /\d{8}/.test(asText(other))))
      throw new DeadEnd(`without "${binding.input}" the page fills in a date, which may move with the days`);
    const or = other === undefined ? '' : filterOf('or', other);
    const constant = `{{input.${binding.input} | optional${filterOf('gives', valueIn(shape, part))}${or}}}`;
    templates.set(part, isOwn ? withDefault(templates.get(part)!, part, binding, other) : constant);
  }
}

/**
 * Makes a request follow a checkbox as the page's own do. `twins` are by the input's value, and by `""` without it.
 * Parts that only they have are added to the shape. False if the checkbox changes nothing in it.
 */
export function switchLike(
  twins: Record<string, RequestShape>,
  binding: Binding,
  shape: RequestShape,
  templates: Templates,
): boolean {
  for (const part of partsWith(binding, templates)) templates.delete(part);
  const isFree = (part: Part): boolean => !templates.has(part) && !isPagingName(part.name);
  const changes = Object.entries(twins).map(([key, twin]) => ({ key, twin, of: counterparts(shape, twin, []) }));
  const tables = new Map<Part, JsonObject>();
  for (const part of shape.parts.filter((each) => isFree(each) && changes.some(({ of }) => of.has(each)))) {
    const own = valueIn(shape, part);
    const others = changes.map(({ key, of }) => [key, of.has(part) ? of.get(part) : own]);
    tables.set(part, Object.fromEntries([[binding.sent, own], ...others]) as JsonObject);
  }
  const added = new Map<string, Part>();
  for (const { key, twin } of changes) {
    const isNew = (part: Part, ours: Json | undefined): boolean => ours === undefined && !isPagingName(part.name);
    for (const [part] of [...counterparts(twin, shape, [])].filter((pair) => isNew(...pair))) {
      const known = added.get(partId(part)) ?? part;
      added.set(partId(part), known);
      tables.set(known, { ...tables.get(known), [key]: valueIn(twin, part) });
    }
  }
  shape.parts.push(...added.values());
  for (const [part, table] of tables) {
    const values = ['true', 'false', ''].map((key) => table[key] ?? null);
    templates.set(part, `{{input.${binding.input} | optional${filterOf('pick', values)}}}`);
  }
  return tables.size > 0;
}
