import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Exchange } from '../net/types.js';
import { envelopeOf, type Keys, lastName, type Leaf, nodesOf, pathOf } from '../page/json-leaves.js';
import type { Part } from '../request/shape.js';
import { jsonOf } from '../runtime/json-of.js';
import type { Task } from '../spec/task.js';
import { asText } from '../values/text.js';
import { CREATES, DESTROYS } from '../write/task-kind.js';
import type { RunPair, Twice } from './run-pair.js';

export function valueAt(json: Json | undefined, keys: Keys): Json | undefined {
  return keys.reduce<Json | undefined>((value, key) => (value as Record<string, Json> | null | undefined)?.[key], json);
}

/** The members of a document that are values or lists, and lie in no list. */
export function membersOf(json: Json | undefined): Leaf[] {
  return nodesOf(json ?? {}, ({ value }) => Array.isArray(value)).filter(
    ({ keys, value }) => keys.length > 0 && !isObject(value),
  );
}

/** The JSON with these members in the place of its own. */
export function withMembers(json: Json, members: Leaf[]): Json {
  const copy = structuredClone(json);
  for (const { keys, value } of members)
    (valueAt(copy, keys.slice(0, -1)) as Record<string, Json>)[keys.at(-1)!] = value;
  return copy;
}

/**
 * Knows which values of a script's request are the example record's own. Two records may agree in one, and it must not be
 * taken for a constant then: it would overwrite what a third has.
 */
export class RecordValues {
  readonly mayOverwrite: boolean;
  /** The names of the controls that are sent with the write, and that no action sets. */
  readonly untouchedNames: string[];
  /** The recording enters this value itself. */
  readonly isFixed: (value: string) => boolean;
  private readonly fetched: Twice<Exchange>[];
  private readonly nodes: Leaf[];
  private readonly untouched: string[][];

  constructor(
    private readonly pair: RunPair,
    task: Task,
  ) {
    const { acts } = pair.runs[0];
    // To add a label or remove a date, a page may send the whole record.
    const isUpdate = /^(PUT|PATCH)$/.test(pair.write[0].method) && pair.keys.length > 0;
    const mayOverwrite = isUpdate || (!CREATES.test(task.text) && !DESTROYS.test(task.text));
    this.fetched = pair.reads.filter(([exchange]) => isAnswered(exchange) && jsonOf(pageOf(exchange)) !== undefined);
    const documents = this.fetched.map(([exchange]) => jsonOf(pageOf(exchange))!);
    this.nodes = documents.flatMap((json) => (mayOverwrite ? nodesOf(json) : isObject(json) ? envelopeOf(json) : []));
    const touched = acts.flatMap(({ action, control }, at) =>
      pair.script.steps[at]!.op !== 'click' || action.op !== 'click' || control?.type === 'radio'
        ? (control?.name ?? control?.id ?? '')
        : [],
    );
    const sent = acts.at(-1)!.sight?.fields ?? [];
    const fields = mayOverwrite ? sent : [];
    const typed = acts.flatMap(({ action }) => (action.op === 'fill' ? action.value : []));
    // A form that adds to a record, as for a comment, may send the record's fields too.
    this.untouchedNames = (pair.keys.length > 0 ? sent : fields).flatMap(({ name }) =>
      name && !touched.includes(name) ? name : [],
    );
    this.untouched = fields.flatMap(({ name, spellings }) =>
      (name ? touched.includes(name) : typed.includes(spellings[0]!)) ? [] : [spellings],
    );
    this.isFixed = (value) => value !== '' && acts.some(({ action }) => 'value' in action && action.value === value);
    this.mayOverwrite = mayOverwrite;
  }

  has(part: Part): boolean {
    const isHeld = this.untouched.some((spellings) => spellings.includes(part.value));
    return this.isEcho(part) || (isHeld && this.mayBeOwn(part));
  }

  /** The script copied it from a record that it had fetched. */
  isEcho(part: Part): boolean {
    const { name, keys, value } = part;
    const own = keys ? lastName(keys) : name;
    // What a button sets, such as a state, another record of a list may have already.
    const isEcho = (node: Leaf): boolean =>
      lastName(node.keys) === own &&
      asText(node.value) === value &&
      (!node.keys.some(Number.isInteger) || this.isOfPicked(node));
    return this.mayBeOwn(part) && this.nodes.some(isEcho);
  }

  /** A null or a list, which no part stands for, that a control or the fetched record may have given. */
  mayHold({ keys, value }: Leaf): boolean {
    if (!this.mayOverwrite || (value !== null && !Array.isArray(value))) return false;
    return this.untouched.length > 0 || this.nodes.some((node) => lastName(node.keys) === lastName(keys));
  }

  /** Where an answer has these values under this name: the first in the example's run, and any second in the other. */
  sourceOf(name: string, values: (Json | undefined)[]): { read: Twice<Exchange>; path: string } | undefined {
    for (const read of this.fetched.toReversed()) {
      const [first, second] = read.map((exchange) => jsonOf(pageOf(exchange)));
      const member = membersOf(first).find(
        ({ keys, value }) =>
          lastName(keys) === name && isDeepStrictEqual([value, valueAt(second, keys)].slice(0, values.length), values),
      );
      if (member) return { read, path: pathOf(member.keys) };
    }
    return undefined;
  }

  private mayBeOwn({ place, value }: Part): boolean {
    return (place === 'json' || place === 'form') && !this.isFixed(value);
  }

  /** The node lies in the row of a list that has the input's key. */
  private isOfPicked({ keys }: Leaf): boolean {
    const row = pathOf(keys.slice(0, keys.findIndex(Number.isInteger) + 1));
    const names = this.pair.keys.map((input) => this.pair.valuesOf(input)[0]);
    return this.nodes.some(
      (node) =>
        names.includes(asText(typeof node.value === 'object' ? '' : node.value)) && pathOf(node.keys).startsWith(row),
    );
  }
}
