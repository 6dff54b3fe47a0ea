import { type ExpectStep, type HttpStep, type Recipe, type Step, type Template } from '#recipes';
import { pageOf } from '../capture/pages.js';
import { attributeIs } from '../page/selectors.js';
import { httpStepOf, type Part } from '../request/shape.js';
import type { Task } from '../spec/task.js';
import { unique } from '../values/text.js';
import { refersTo } from '../runtime/steps/references.js';
import { CREATES } from '../write/attempt.js';
import { MADE_BY_PAGE } from '../write/parts.js';
import type { RunPair, Twice } from './run-pair.js';
import { looksRandom, ServedForm } from './form.js';
import { echoedParts, isSecret, Tracer, Untraceable } from './tracer.js';
import { isKey } from './variants.js';

/** A recipe, and the requests of it that each read a page of the capture. */
export interface PlainRecipe {
  recipe: Recipe;
  tracer: Tracer;
}

function hasKey({ script, runs }: RunPair): boolean {
  return Object.keys(script.example).some((input) => isKey(input, script, runs[0].acts));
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

/** Checkboxes send their value or nothing. */
function ticksOf({ script, runs }: RunPair): { name: string; lookup: Step; template: Template }[] {
  return script.entries.flatMap(({ input, at, kind }) => {
    const { name, value = 'on' } = runs[0].acts[at]!.control ?? {};
    if (kind !== 'tick' || !name) return [];
    return {
      name,
      lookup: { op: 'lookup', input, as: input, choices: { true: value, false: '' } },
      template: `{{vars.${input}}}`,
    };
  });
}

function formStep(pair: RunPair, tracer: Tracer, form: ServedForm, parts: Part[]): HttpStep {
  const second = pair.partsOf([pair.write[1], pair.write[1]])!.shape.parts;
  const valuesIn = (all: Part[], name: string): string[] =>
    all.flatMap((part) => (part.place === 'form' && part.name === name ? part.value : []));
  const sentAs = (name: string): Twice<string[]> => [valuesIn(parts, name), valuesIn(second, name)];
  const entered = pair.script.entries.flatMap(({ at }) => pair.runs[0].acts[at]!.control?.name ?? []);
  const ticks = ticksOf(pair);
  const isRandomName = (name: string): boolean => sentAs(name)[1].length === 0 && looksRandom(name);
  const isKept = ({ place, name }: Part): boolean =>
    place === 'form' && !entered.includes(name) && (form.keeps(name, sentAs(name)) || isRandomName(name));
  const step = tracer.stepFor(pair.write, (part) =>
    isKept(part) || ticks.some(({ name }) => name === part.name) ? null : undefined,
  );
  tracer.steps.unshift(...ticks.map(({ lookup }) => lookup));
  const given = {
    ...(step.form ?? step.multipart),
    ...Object.fromEntries(ticks.map(({ name, template }) => [name, template])),
  };
  const isMultipart = pair.write[0].requestHeaders['content-type']?.startsWith('multipart/');
  const sent = parts.flatMap(({ place, name }) => (place === 'form' ? name : []));
  const isOfRecord = form.pages[0].url === form.pages[1].url && hasKey(pair);
  // The encoder names the boundary of its own body.
  const headers = Object.entries(step.headers ?? {}).filter(([name]) => name !== 'content-type');
  return {
    ...step,
    headers: Object.fromEntries(headers),
    [isMultipart ? 'multipart' : 'form']: given,
    write: form.mark(Object.keys(given), sent, isOfRecord),
  };
}

/** Plain requests alone. Throws `Untraceable` if the write has a value that they cannot get. */
export function plainRecipe(pair: RunPair, task: Task): PlainRecipe {
  const { shape, others } = pair.partsOf(pair.write) ?? {};
  if (!shape || !others) throw new Untraceable('its body is neither a form nor JSON');
  const tracer = new Tracer(pair, task.site);
  const followsInput = (part: Part): boolean => pair.byInputs(part, others.get(part)!, shape.parts) !== undefined;
  const entered = unique(
    shape.parts.filter((part) => part.place === 'form' && followsInput(part)).map(({ name }) => name),
  );
  const form = ServedForm.find(pair, shape.parts, entered);
  tracer.form = form;
  const { served } = pair;
  // The page sets cookies, shows whether the session lives, and can later show the change.
  const page = served && tracer.fetch(served);
  const write = form ? formStep(pair, tracer, form, shape.parts) : { ...tracer.stepFor(pair.write), write: {} };
  if (form && page && refersTo(page, 'input') && CREATES.test(task.text) && /\bnew\b|^\W*create\b/i.test(task.text)) {
    tracer.steps.splice(tracer.steps.indexOf(page) + 1, 0, ...overwriteChecks(form, entered));
  }
  const steps = [...tracer.steps, write];
  const text = JSON.stringify(steps);
  const unused = Object.keys(task.inputs).find(
    (input) => !new RegExp(`\\{\\{input\\.${input}[ }]|"input":"${input}"`).test(text),
  );
  if (unused !== undefined) throw new Untraceable(`no request is seen to carry the input ${unused}`);
  const isPage = pair.write[0].kind === 'document' && served !== undefined && pageOf(served[0]).status === 200;
  return { recipe: { strategy: isPage ? 'html_fetch' : 'http_replay', steps }, tracer };
}

/** The page makes the request; the last step describes it, for the preview and to hold the page to that. */
export function browserRecipe(pair: RunPair, task: Task): Recipe {
  const { script } = pair;
  const { shape, others } = pair.partsOf(pair.write) ?? {};
  if (!shape || !others) throw new Untraceable('its body is neither a form nor JSON');
  if (script.entries.some(({ kind }) => kind === 'tick'))
    throw new Untraceable('a browser cannot be told to tick a box for some inputs only');
  const echoes = echoedParts(shape.parts, pair);
  const isKeyFixed = Object.keys(script.example).some(
    (input) => isKey(input, script, pair.runs[0].acts) && new Set(pair.valuesOf(input)).size === 1,
  );
  const step = httpStepOf(shape, task.site, (part) => {
    if (part.place === 'header') return null;
    const other = others.get(part)!;
    const template = pair.byInputs(part, other, shape.parts);
    if (template !== undefined) return refersTo(template, 'vars') ? MADE_BY_PAGE : template;
    const mayBeOfRecord = echoes.includes(part) || (isKeyFixed && /\d/.test(part.value));
    return part.value !== other || isSecret(part) || looksRandom(part.value) || mayBeOfRecord
      ? MADE_BY_PAGE
      : undefined;
  });
  const write = { fromPage: true, ...(script.reads.length > 0 && { reads: script.reads }) };
  return { strategy: 'browser_script', steps: [...script.steps, { ...step, write }] };
}
