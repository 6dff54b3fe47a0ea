import {
  type ExpectStep,
  type HttpStep,
  type PresentValue,
  type Recipe,
  type Step,
  type Template,
  type Write,
} from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Exchange } from '../net/types.js';
import { attributeIs } from '../page/selectors.js';
import type { Part } from '../request/shape.js';
import type { Task } from '../spec/task.js';
import { isBlank, unique } from '../values/text.js';
import { refersTo } from '../runtime/steps/references.js';
import type { Act } from '../write/player.js';
import { CREATES } from '../write/task-kind.js';
import { editedEntries, readerOfHeld, spellingAt } from './edits.js';
import type { RunPair, Twice } from './run-pair.js';
import { looksRandom, ServedForm } from './form.js';
import { RecordValues } from './record.js';
import { scriptedStep, type Workings } from './scripted-step.js';
import { Tracer, Untraceable } from './tracer.js';
import type { DryRun } from './types.js';
import { filesNotIn, withUploads } from './uploads.js';

/** A recipe, and the requests of it that each read a page of the capture. */
export interface PlainRecipe {
  recipe: Recipe;
  tracer: Tracer;
}

/** One request of a form, and the indexes of the actions that fill in its page. */
interface Sheet {
  request: Twice<Exchange>;
  actions: number[];
}

/** Where a name opens the form, the same form edits what has that name already. */
function overwriteChecks(form: ServedForm, entered: string[]): ExpectStep[] {
  return entered
    .filter((name) => form.isBlank(name) && /^(textarea|input)$/.test(form.control(name)?.name ?? ''))
    .map((name) => ({
      op: 'expect',
      absent: { css: `${form.css} ${attributeIs('name', name)}`, named: '\\S' },
      otherwise: 'invalid_input',
      what: 'an empty form, since the tool creates and does not overwrite',
    }));
}

function nameAt({ runs }: RunPair, at: number): string | undefined {
  return runs[0].acts[at]!.control?.name;
}

/** Checkboxes send their value or nothing, and a list sends its name once for each choice. */
function setFields({ actions }: Sheet, { pair, tracer }: Workings): Record<string, Template> {
  const fields = pair.script.entries.flatMap(({ input, at, kind }): [string, Template][] => {
    const { name, value = 'on' } = pair.runs[0].acts[at]!.control ?? {};
    if ((kind !== 'tick' && kind !== 'list') || !name || !actions.includes(at)) return [];
    if (kind === 'list') tracer.addChoices(input);
    else tracer.steps.unshift({ op: 'lookup', input, as: input, choices: { true: value, false: '' } });
    return [[name, `{{vars.${input}}}`]];
  });
  return Object.fromEntries(fields);
}

/** A control that is empty as it is served, and full in the browser, was filled by a script. So may the others be, for some records. */
function checkServedAsShown(form: ServedForm, { actions }: Sheet, { pair, record }: Workings): void {
  const late = actions.find((at) => {
    const name = nameAt(pair, at);
    const isTyped = pair.runs[0].acts[at]!.action.op === 'fill';
    return isTyped && name !== undefined && form.control(name) && form.isBlank(name) && !pair.heldAt(at).every(isBlank);
  });
  if (late !== undefined && record.mayOverwrite) throw new Untraceable("the page's script fills in the form");
}

function formStep(sheet: Sheet, form: ServedForm, parts: Part[], workings: Workings): HttpStep {
  const { pair, tracer, task, record } = workings;
  const { request, actions } = sheet;
  checkServedAsShown(form, sheet, workings);
  const second = pair.partsOf([request[1], request[1]])!.shape.parts;
  const valuesIn = (all: Part[], name: string): string[] =>
    all.flatMap((part) => (part.place === 'form' && part.name === name ? part.value : []));
  const sentAs = (name: string): Twice<string[]> => [valuesIn(parts, name), valuesIn(second, name)];
  // A control that an action sets is given even if both records had that value already.
  const entered = actions.flatMap((at) =>
    pair.script.steps[at]!.op !== 'click' || pair.runs[0].acts[at]!.control?.type === 'radio'
      ? (nameAt(pair, at) ?? [])
      : [],
  );
  const set = setFields(sheet, workings);
  const isRandomName = (name: string): boolean => sentAs(name)[1].length === 0 && looksRandom(name);
  const isKept = ({ place, name }: Part): boolean =>
    place === 'form' && !entered.includes(name) && (form.keeps(name, sentAs(name)) || isRandomName(name));
  const step = tracer.stepFor(
    request,
    (part) => (isKept(part) || (part.place === 'form' && part.name in set) ? null : undefined),
    (part) => !entered.includes(part.name) && record.isEcho(part),
  );
  const cleared = entered
    .filter((name) => form.control(name) && sentAs(name).flat().length === 0)
    .map((name): [string, Template] => [name, '']);
  const templates = Object.entries({ ...Object.fromEntries(cleared), ...(step.form ?? step.multipart), ...set });
  const asOptional = (template: Template): Template =>
    template.replace(/\{\{vars\.([\w-]+)\}\}/g, (whole, name: string) =>
      task.optional?.includes(name) ? `{{vars.${name} | optional}}` : whole,
    );
  const given = Object.fromEntries(
    templates.map(([name, value]) => [name, Array.isArray(value) ? value.map(asOptional) : asOptional(value)]),
  );
  const isMultipart = request[0].requestHeaders['content-type']?.startsWith('multipart/');
  const sent = parts.flatMap(({ place, name }) => (place === 'form' ? name : []));
  const isOfRecord = pair.keys.length > 0 && (form.pages[0].url === form.pages[1].url || record.mayOverwrite);
  // The encoder names the boundary of its own body.
  const headers = Object.entries(step.headers ?? {}).filter(([name]) => name !== 'content-type');
  return {
    ...step,
    headers: Object.fromEntries(headers),
    [isMultipart ? 'multipart' : 'form']: given,
    write: form.mark(Object.keys(given), sent, isOfRecord),
  };
}

/** Where a call finds the values that an edit replaces. `form` is that of the first request. */
function editsOf(form: ServedForm | undefined, { pair, task, tracer }: Workings): Write['edits'] {
  const places = editedEntries(pair, task).flatMap((entry): [string, PresentValue][] => {
    const field = nameAt(pair, entry.at);
    if (field !== undefined && form?.control(field)) return [[entry.input, { field, ...spellingAt(entry, pair) }]];
    const [read, place] = readerOfHeld(entry, pair) ?? [];
    if (!read || !place) return [];
    tracer.fetch(read);
    return [[entry.input, { ...place, ...spellingAt(entry, pair) }]];
  });
  return places.length > 0 ? Object.fromEntries(places) : undefined;
}

/** Adds the reads that a request needs, and gives its step. */
function stepOf(sheet: Sheet, workings: Workings): HttpStep {
  const { pair, tracer, task } = workings;
  const { shape, others } = pair.partsOf(sheet.request) ?? {};
  if (!shape || !others) throw new Untraceable('its body is neither a form nor JSON');
  const followsInput = (part: Part): boolean => pair.byInputs(part, others.get(part)!, shape.parts) !== undefined;
  const entered = unique(
    shape.parts.filter((part) => part.place === 'form' && followsInput(part)).map(({ name }) => name),
  );
  const served = pair.servedBefore(sheet.request);
  const form = served && ServedForm.find(served, shape.parts, entered, tracer.form);
  Object.assign(tracer, { served, form });
  // The page sets cookies, shows whether the session lives, and can later show the change.
  const page = served && tracer.fetch(served);
  const step = form ? formStep(sheet, form, shape.parts, workings) : scriptedStep(sheet.request, workings);
  const createsByName = CREATES.test(task.text) && /\bnew\b|^\W*create\b/i.test(task.text);
  if (form && page && !page.write && refersTo(page, 'input') && createsByName) {
    tracer.steps.splice(tracer.steps.indexOf(page) + 1, 0, ...overwriteChecks(form, entered));
  }
  return step;
}

/**
 * With no second record to try, its id looks like a constant, and a search box or a confirmation that takes the input
 * hides that. A request after the row's click must then be seen to follow the input.
 */
function staysAtExample(input: string, { pair, tracer }: Workings): boolean {
  const { acts } = pair.runs[0];
  const { entries } = pair.script;
  const typed = entries.filter((entry) => entry.input === input && entry.kind === 'text');
  if (typed.length === 0 || new Set(pair.valuesOf(input)).size > 1) return false;
  if (tracer.steps.some((step) => step.op === 'lookup' && step.input === input)) return false;
  const isByPlace = ({ sight }: Act, at: number): boolean =>
    at > typed[0]!.at && Boolean(sight?.isInRow && !sight.isInSearch) && !entries.some((entry) => entry.at === at);
  const picked =
    entries.find((entry) => entry.input === input && entry.kind === 'pick')?.at ?? acts.findIndex(isByPlace);
  if (picked < 0) return false;
  const later = [...acts.slice(picked).flatMap(({ exchanges }) => exchanges), pair.write[0]];
  const follows = later.some((exchange) => refersTo(tracer.fetches.get(exchange) ?? {}, `input\\.${input}`));
  return !follows || typed.some(({ at }) => at >= picked);
}

/** Plain requests alone. Throws `Untraceable` if the write has a value that they cannot get. */
export function plainRecipe(pair: RunPair, task: Task, sparse: DryRun[]): PlainRecipe {
  if (filesNotIn(pair.runs[0].write, task).length > 0) throw new Untraceable('the page encodes the file itself');
  const tracer = new Tracer(pair, task.site);
  const workings = { pair, task, tracer, sparse, record: new RecordValues(pair, task) };
  let edits: Write['edits'];
  for (const [index, { request, at }] of pair.legs.entries()) {
    const opened = pair.runs[0].acts
      .slice(0, at)
      .findLastIndex(({ exchanges }) => exchanges.some(({ kind }) => kind === 'document'));
    const actions = [...pair.script.steps.keys()].slice(Math.max(opened, pair.legs[index - 1]?.at ?? -1) + 1, at + 1);
    const made = stepOf({ request, actions }, workings);
    const step = request === pair.write ? withUploads(made, pair.runs[0].write) : made;
    if (index === 0) edits = editsOf(tracer.form, workings);
    if (request === pair.write && edits) step.write = { ...step.write, edits };
    tracer.send(request, step);
  }
  const steps: Step[] = tracer.steps;
  const text = JSON.stringify(steps, (name, value: unknown) => (name === 'edits' ? undefined : value));
  const unused = Object.keys(task.inputs).find(
    (input) => !new RegExp(`\\{\\{input\\.${input}[ }]|"input":"${input}"`).test(text),
  );
  if (unused !== undefined) throw new Untraceable(`no request is seen to carry the input ${unused}`);
  const fixed = pair.keys.find((input) => staysAtExample(input, workings));
  if (fixed !== undefined) throw new Untraceable(`its requests would be for the example's record whatever ${fixed} is`);
  const isPage =
    pair.write[0].kind === 'document' && tracer.served !== undefined && pageOf(tracer.served[0]).status === 200;
  return { recipe: { strategy: isPage ? 'html_fetch' : 'http_replay', steps }, tracer };
}
