import { isDeepStrictEqual } from 'node:util';
import { filterOf, type HttpStep, type Json, type Template } from '#recipes';
import type { Exchange } from '../net/types.js';
import { lastName, type Leaf, pathOf } from '../page/json-leaves.js';
import { type Part, partId, type RequestShape, shapeOf } from '../request/shape.js';
import { refersTo } from '../runtime/steps/references.js';
import type { Task } from '../spec/task.js';
import { asText } from '../values/text.js';
import { membersOf, type RecordValues, valueAt, withMembers } from './record.js';
import { type RunPair, type Twice, writeOf } from './run-pair.js';
import { type Tracer, typedAs, Untraceable } from './tracer.js';
import type { DryRun } from './types.js';

/** What is known of a write, for the step that makes one of its requests. */
export interface Workings {
  pair: RunPair;
  task: Task;
  tracer: Tracer;
  record: RecordValues;
  /** Runs for the example that leave optional inputs out. */
  sparse: DryRun[];
}

const SOLE = /^\{\{(?:input|vars)\.([\w-]+)[^{}]*\}\}$/;

/** The JSON members that a list input gives whole, or that the script copies from the record that it has fetched. */
function wholeMembers(
  request: Twice<Exchange>,
  shape: RequestShape,
  follows: (part: Part) => boolean,
  { pair, tracer, record }: Workings,
): Leaf[] {
  const other = shapeOf(request[1])?.json;
  return membersOf(shape.json).flatMap((member): Leaf[] => {
    const { keys, value } = member;
    const values: Twice<Json | undefined> = [value, valueAt(other, keys)];
    const list = Object.keys(pair.script.example).find(
      (input) =>
        Array.isArray(value) &&
        isDeepStrictEqual(
          values,
          pair.runs.map((run) => run.input[input]),
        ),
    );
    if (list !== undefined) return [{ keys, value: `{{input.${list}}}` }];
    if (!record.mayOverwrite || shape.parts.some((part) => isWithin(part, member) && follows(part))) return [];
    if (record.isFixed(asText(value))) return [];
    const source = record.sourceOf(lastName(keys), values);
    if (source)
      return [{ keys, value: `{{${tracer.save(source.read, lastName(keys), { path: source.path })} | or:null}}` }];
    if (record.mayHold(member))
      throw new Untraceable(`its ${pathOf(keys)} may be the record's own, and no answer has it`);
    return [];
  });
}

export function isWithin({ keys = [] }: Part, member: Pick<Leaf, 'keys'>): boolean {
  return member.keys.every((key, at) => keys[at] === key);
}

/** The template of an optional input's part, with what the page sends there when the input is left out. */
function withDefault(template: Template, part: Part, { pair, task, tracer, record, sparse }: Workings): Template {
  const [, input = ''] = SOLE.exec(template) ?? [];
  const run = sparse.find((each) => !(input in each.input));
  if (!task.optional?.includes(input) || !run) return template;
  const bare = shapeOf(writeOf(run), pair.charset);
  const sent = part.keys
    ? valueAt(bare?.json, part.keys)
    : bare?.parts.find((each) => partId(each) === partId(part))?.value;
  const withFilter = (filter: string): Template => `${template.slice(0, -2)}${filter}}}`;
  if (sent === undefined) return withFilter(' | optional');
  if (!record.mayOverwrite) return withFilter(filterOf('or', sent));
  const name = part.keys ? lastName(part.keys) : part.name;
  const source = record.sourceOf(name, [sent]);
  if (!source) throw new Untraceable(`no answer has the value that the page sends for ${input} when that is left out`);
  const saved = tracer.save(source.read, `present_${name}`, { path: source.path });
  return withFilter(` | or:${saved}`);
}

/** The step for a request that a script makes, or that no served form explains. */
export function scriptedStep(request: Twice<Exchange>, workings: Workings): HttpStep {
  const { pair, tracer, record } = workings;
  const { shape, others } = pair.partsOf(request)!;
  const follows = (part: Part): boolean => pair.byInputs(part, others.get(part)!, shape.parts) !== undefined;
  const whole = wholeMembers(request, shape, follows, workings);
  const step = tracer.stepFor(
    request,
    (part) => {
      if (whole.some((member) => isWithin(part, member))) return '';
      const twin = shape.parts.find((each) => partId(each) === partId(part) && each.value === part.value)!;
      const template = pair.byInputs(twin, others.get(twin)!, shape.parts);
      return template && withDefault(typedAs(template, twin, shape), twin, workings);
    },
    (part) => record.has(part),
  );
  const listed = whole.map(({ keys, value }): Leaf => {
    const part: Part = { place: 'json', name: pathOf(keys), value: '', keys };
    return { keys, value: refersTo(value, 'input') ? withDefault(asText(value), part, workings) : value };
  });
  return { ...step, ...(step.json !== undefined && { json: withMembers(step.json, listed) }), write: {} };
}
