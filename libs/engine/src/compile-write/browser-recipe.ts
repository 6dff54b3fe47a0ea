import { isDeepStrictEqual } from 'node:util';
import { filterOf, type HttpStep, type Recipe, type Template, type Write } from '#recipes';
import { httpStepOf, type Part } from '../request/shape.js';
import { clockTemplate } from '../request/tokens.js';
import { refersTo } from '../runtime/steps/references.js';
import type { Task } from '../spec/task.js';
import { MADE_BY_PAGE } from '../write/parts.js';
import { editedEntries, spellingAt } from './edits.js';
import { looksRandom } from './form.js';
import { membersOf, RecordValues, withMembers } from './record.js';
import type { RunPair } from './run-pair.js';
import { isSecret, Untraceable } from './tracer.js';
import { withUploads } from './uploads.js';

/** What a record may have more or less of than the example: ticked boxes, entries of lists, values in the place of nulls. */
function withOpenParts(step: HttpStep, pair: RunPair, record: RecordValues): HttpStep {
  const { script, runs } = pair;
  const boxes = script.entries.filter(({ kind }) => kind === 'tick' || kind === 'list');
  if (step.json !== undefined) {
    const isList = (value: unknown): boolean => Array.isArray(value) && boxes.length > 0;
    const open = membersOf(step.json).filter(
      (each) => (record.mayHold(each) || isList(each.value)) && !refersTo(each.value, 'input'),
    );
    return {
      ...step,
      json: withMembers(
        step.json,
        open.map(({ keys }) => ({ keys, value: MADE_BY_PAGE })),
      ),
    };
  }
  const kind = step.multipart ? 'multipart' : 'form';
  const fields = step[kind];
  if (!fields) return step;
  const set = boxes.flatMap(({ at }) => runs[0].acts[at]!.control?.name ?? []);
  const open = [...set, ...record.untouchedNames.filter((name) => !refersTo(fields[name] ?? '', 'input'))];
  return { ...step, [kind]: { ...fields, ...Object.fromEntries(open.map((name) => [name, MADE_BY_PAGE])) } };
}

/** Whether the form or its requests differ for another record, by more than their tokens and what else is entered. */
function dependsOn(key: string, pair: RunPair): boolean {
  const { acts } = pair.runs[0];
  const opened = acts.findLastIndex(({ exchanges }) => exchanges.some(({ kind }) => kind === 'document'));
  const entered = pair.script.entries.filter(
    ({ input, at, kind }) =>
      input !== key && kind !== 'pick' && kind !== 'address' && (at > opened || !pair.keys.includes(input)),
  );
  const isSentOtherwise = pair.legs.some(({ request }) => {
    const { shape, others } = pair.partsOf(request) ?? {};
    return shape?.parts.some((part) => {
      const other = others!.get(part)!;
      if (part.value === other || part.place === 'header') return false;
      const template = pair.byInputs(part, other, shape.parts) ?? '';
      const follows = (input: string): boolean => refersTo(template, `input\\.${input}`, `vars\\.${input}`);
      const isEntered = entered.some(({ input, at }) => follows(input) || acts[at]!.control?.name === part.name);
      return follows(key) || !(isEntered || isSecret(part) || clockTemplate(part, request[0].sentAt));
    });
  });
  // A site may keep the open record in its session, and only show it in the form.
  return isSentOtherwise || entered.some(({ at }) => at > opened && !isDeepStrictEqual(...pair.heldAt(at)));
}

/** The page makes the request; the last step describes it, for the preview and to hold the page to that. */
export function browserRecipe(pair: RunPair, task: Task): Recipe {
  const { script } = pair;
  const { shape, others } = pair.partsOf(pair.write) ?? {};
  if (!shape || !others) throw new Untraceable('its body is neither a form nor JSON');
  // The way to the form may leave the record that it began at.
  const idle = pair.keys.find((key) => new Set(pair.valuesOf(key)).size > 1 && !dependsOn(key, pair));
  if (idle !== undefined)
    throw new Untraceable(
      `the form and its request are the same whatever ${idle} is, so it would change another record`,
    );
  const record = new RecordValues(pair, task);
  const isKeyFixed = pair.keys.some((input) => new Set(pair.valuesOf(input)).size === 1);
  const orPages = (template: Template): Template =>
    template.replace(/\{\{input\.([\w-]+)[^{}]*(?=\}\})/g, (start, input: string) =>
      task.optional?.includes(input) ? start + filterOf('or', MADE_BY_PAGE) : start,
    );
  const describe = (part: Part): Template | null | undefined => {
    if (part.place === 'header') return null;
    const other = others.get(part)!;
    const template = pair.byInputs(part, other, shape.parts);
    if (template !== undefined) return refersTo(template, 'vars') ? MADE_BY_PAGE : orPages(template);
    const mayBeOfRecord = record.has(part) || (isKeyFixed && /\d/.test(part.value));
    return part.value !== other || isSecret(part) || looksRandom(part.value) || mayBeOfRecord
      ? MADE_BY_PAGE
      : undefined;
  };
  const edited = editedEntries(pair, task).filter(({ at }) => pair.heldAt(at)[0] !== undefined);
  const write: Write = {
    fromPage: true,
    ...(script.reads.length > 0 && { reads: script.reads }),
    ...(script.earlier?.length && { steps: script.earlier }),
    // Of several actions for one input, the first saw what the record held.
    ...(edited.length > 0 && {
      edits: Object.fromEntries(
        edited.toReversed().map((entry) => [entry.input, { action: entry.at, ...spellingAt(entry, pair) }]),
      ),
    }),
  };
  const step = withOpenParts(httpStepOf(shape, task.site, describe), pair, record);
  return { strategy: 'browser_script', steps: [...script.steps, withUploads({ ...step, write }, pair.runs[0].write)] };
}
