import { compileText, type JsonObject, NO_SCOPE, selectAll, ToolError } from '#recipes';
import { isAddressOf } from '../capture/imported.js';
import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { holdsWord } from '../explore/addresses.js';
import { exactly } from '../lexicon/match.js';
import { QUERY_NAMES } from '../lexicon/tasks.js';
import type { Exchange } from '../net/types.js';
import { attributeIs } from '../page/selectors.js';
import { optionId } from '../questions/option-id.js';
import { NONE, type Asker } from '../questions/types.js';
import { place, type Variable } from '../request/placing.js';
import { shapeOf, shapeOfAddress, type Part } from '../request/shape.js';
import type { Task } from '../spec/task.js';
import { asText, isBlank, unique, wordsOf } from '../values/text.js';
import { writtenFormsOf, textsOf } from '../compile/inputs/written-forms.js';

/** What a user has typed, and the name of the field or parameter that took it. */
export interface TypedValue {
  name: string;
  value: string;
}

const TEXT_FIELD =
  ':is(textarea, input:not([type]), input:is([type="text"], [type="search"], [type="number"], [type="date"], [type="email"], [type="tel"]))';
const NOT_TYPED_INTO = new Set(['checkbox', 'radio', 'range', 'password']);

/** Each input as it is given, and as these texts spell it. */
function variablesOf({ inputs }: Task, texts: string[]): Variable[] {
  return Object.entries(inputs).flatMap(([placeholder, value]) => [
    { placeholder, sent: asText(value), entries: Array.isArray(value) ? value.map(asText) : undefined },
    ...writtenFormsOf(value, texts).map(({ sent }) => ({ placeholder, sent })),
  ]);
}

export function carriesInputs(exchange: Exchange, task: Task): boolean {
  const shape = shapeOf(exchange);
  const placed = shape ? [...place(variablesOf(task, textsOf(exchange)), shape).placed] : [];
  return !!shape && Object.keys(task.inputs).every((name) => placed.some(({ placeholder }) => placeholder === name));
}

/** The last text of each field: a recorder may also note a word that was half typed. */
export function typedInRecording(moments: Moment[]): TypedValue[] {
  const fills = moments.flatMap(({ action, control }) =>
    action.op === 'fill' && !NOT_TYPED_INTO.has(control?.type ?? '')
      ? { name: control?.name || control?.id || '', value: compileText(action.value)(NO_SCOPE), target: action.target }
      : [],
  );
  return unique(fills.toReversed(), ({ name, target }) => name || String(target))
    .reverse()
    .map(({ name, value }) => ({ name, value }));
}

/** The request of a file that brought the rows: the last with the sample's words, or else the last that may have. */
function requestForRows(traffic: Exchange[], task: Task): Exchange | undefined {
  const texts = Object.values(task.sample[0] ?? {}).filter((value) => typeof value === 'string');
  const words = texts.flatMap((text) => text.match(/[A-Za-z\d]{3,}/g) ?? []);
  const own = traffic.filter((each) => carriesInputs(each, task));
  return (
    own.findLast(({ body }) => words.length > 0 && words.every((word) => body.includes(word))) ??
    own.findLast(({ kind }) => kind === 'document') ??
    own.at(-1)
  );
}

/**
 * A file does not say what was typed. A value was if a text field of its pages has the parameter's name and did not come
 * filled with it, if each row of the sample has it among other words, or if the parameter is named as a search's is.
 */
export function typedInFile(traffic: Exchange[], task: Task): TypedValue[] {
  const request = requestForRows(traffic, task);
  const shape = request && shapeOf(request);
  if (!shape) return [];
  const pages = traffic.filter(({ kind, body }) => kind === 'document' && body !== '');
  // What a start address has is the user's choice for every call, unless the address is just the request's own.
  const given = isAddressOf(request, task.url) ? [] : shapeOfAddress(task.url).parts;
  const { templates } = place(variablesOf(task, textsOf(request)), shape);

  const wasTyped = ({ name, value, keys }: Part): boolean => {
    const fieldsOn = (page: Exchange): string[] =>
      selectAll(TEXT_FIELD + attributeIs('name', name), pageOf(page).html).map(({ attribs }) => attribs.value ?? '');
    const unasked = pages.filter((page) => !shapeOf(page)?.parts.some((part) => part.name === name));
    if (unasked.flatMap(fieldsOn).includes(value)) return false;
    if (pages.flatMap(fieldsOn).length > 0) return true;
    const mentions = (text: unknown): boolean =>
      typeof text === 'string' && text.includes(' ') && text.length > value.length && holdsWord(text, value);
    const isInRows = task.sample.length > 1 && task.sample.every((row) => Object.values(row).some(mentions));
    // GraphQL calls its whole request a query.
    const isSearch = exactly(QUERY_NAMES).test(String(keys?.at(-1) ?? name)) && !/[{}]|^\W*$/.test(value);
    return (isInRows && /\p{L}{3}/u.test(value)) || isSearch;
  };
  return shape.parts
    .filter((part) => ['query', 'form', 'json'].includes(part.place) && !templates.has(part))
    .filter((part) => !given.some(({ name, value }) => name === part.name && value === part.value) && wasTyped(part))
    .map(({ name, value, keys }) => ({ name: String(keys?.at(-1) ?? name), value }));
}

function inputNameFor({ name }: TypedValue, taken: JsonObject): string {
  const plain = name.replace(/[^A-Za-z\d]+/g, '_').replace(/^[\d_]+|_+$/g, '');
  const base = plain.length < 2 || exactly(QUERY_NAMES).test(plain) ? 'query' : plain.slice(0, 60);
  let free = base;
  for (let count = 2; Object.hasOwn(taken, free); count++) free = `${base}_${count}`;
  return free;
}

function isExplained({ value }: TypedValue, task: Task): boolean {
  const variables = variablesOf(task, [value]);
  if (isBlank(value) || variables.some(({ sent }) => holdsWord(value, sent))) return true;
  // A part of a name may be searched for, on the way to the record that has it.
  if (value.length > 2 && variables.some(({ sent }) => sent.toLowerCase().includes(value.toLowerCase()))) return true;
  const said = wordsOf(task.text);
  return wordsOf(value).every((word) => said.includes(word));
}

async function isMeantAsInput({ name, value }: TypedValue, input: string, task: Task, asker: Asker): Promise<boolean> {
  const answer = await asker.ask({
    key: `input/${optionId('typed', `${name} ${value}`)}`,
    kind: 'input',
    text: `The task is: ${task.text} A value was typed that is no input's example, and that the task does not name. Does it change from call to call?`,
    evidence: `${JSON.stringify(value.slice(0, 80))}${name && ` in the field ${JSON.stringify(name.slice(0, 60))}`}`,
    options: [
      { id: 'input', label: `Yes: make it the input "${input}"` },
      { id: 'constant', label: 'No: every call uses this value' },
    ],
    isForCaller: true,
  });
  if (answer === NONE)
    throw new ToolError('build_failed', 'A typed value matches no input. Give it in `inputs`, or name it in the task.');
  return answer === 'input';
}

/**
 * The inputs to add for the typed values that neither an input nor the task's sentence explains. Unless `isTaken`, which
 * is for a request that says nothing of its inputs, each is asked about.
 */
export async function inputsFor(typed: TypedValue[], task: Task, isTaken: boolean, asker: Asker): Promise<JsonObject> {
  const added: JsonObject = {};
  for (const each of unique(typed, ({ value }) => value).filter((one) => !isExplained(one, task))) {
    const input = inputNameFor(each, { ...task.inputs, ...added });
    if (isTaken || (await isMeantAsInput(each, input, task, asker))) added[input] = each.value;
  }
  return added;
}
