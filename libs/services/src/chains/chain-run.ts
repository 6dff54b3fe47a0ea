import pLimit from 'p-limit';
import { DEFAULT_LIMITS } from '#engine/net/limits';
import { excerpt } from '#engine/runtime/failures';
import { compileInputCheck, Output } from '#engine/runtime/schemas';
import {
  type ChainDefinition,
  type ChainStep,
  compileStepInput,
  type JsonObject,
  memoizeWeakly,
  propertiesIn,
  type Row,
  type StepInput,
  ToolError,
} from '#recipes';
import type { CallAnswer } from '../execution/call.js';
import type { CallOptions, DropletTool, PartReport, ToolAnswer } from '../domain/droplet.js';
import { ServiceError } from '../errors.js';
import { remedyOf } from '../remedies.js';

const MAX_CHAIN_CALLS = 1000;
/** Of one call of a chain. The sites' own limits hold as well. */
const CALLS_AT_ONCE = 8;
const ROWS_AHEAD = 4 * CALLS_AT_ONCE;

type Cut = Pick<CallOptions, 'limit' | 'fields'>;
export type CallPart = (part: DropletTool, input: JsonObject, cut: Cut) => Promise<CallAnswer>;

interface Link {
  step: ChainStep;
  part: DropletTool;
  inputFor: StepInput;
  /** Set unless it takes all of the part's fields. */
  fields?: string[];
}

const compiled = memoizeWeakly(({ chain, parts }: DropletTool) => {
  const { inputSchema, outputSchema, chain: steps } = chain as ChainDefinition;
  const links = steps.map((step, at): Link => {
    const part = parts![at]!;
    const fields = [...new Set(Object.values(step.fields!))];
    const isAll = fields.length === propertiesIn(part.outputSchema!).size;
    return { step, part, inputFor: compileStepInput(step, part.definition!), fields: isAll ? undefined : fields };
  });
  return { links, checkInput: compileInputCheck(inputSchema), output: new Output(outputSchema) };
});

/** One call of a chain. It gives every row, in the order of its parts' rows, or fails. */
export class ChainRun {
  private readonly links: Link[];
  private readonly reports: PartReport[];
  private readonly inTurn = pLimit(CALLS_AT_ONCE);
  /** Rows that ask the same share one call. */
  private readonly asked = new Map<string, Promise<Row[]>>();
  private input: JsonObject = {};
  private requests = 0;
  private hasMore = false;

  constructor(
    private readonly tool: DropletTool,
    private readonly callPart: CallPart,
  ) {
    this.links = compiled(tool).links;
    this.reports = this.links.map(({ part }) => ({ tool: part.name, version: part.version, calls: 0, unmatched: 0 }));
  }

  async answer(input: unknown, { limit, fields }: Cut): Promise<ToolAnswer> {
    const { checkInput, output } = compiled(this.tool);
    this.input = checkInput(input);
    if (fields) output.checkFields(fields);
    // Unless rows are dropped, each of the first part's gives at least one.
    const firstLimit = this.links.some(({ step }) => step.ifNone === 'drop') ? undefined : limit;
    const first = await this.call(0, await this.blaming(0, () => this.links[0]!.inputFor(this.input, {})!), firstLimit);

    let rows: Iterable<Row> | AsyncIterable<Row> = first;
    const ahead = Math.min(limit ?? Infinity, ROWS_AHEAD);
    for (let at = 1; at < this.links.length; at++) rows = flatMapInOrder(rows, ahead, (row) => this.extend(row, at));
    const found: Row[] = [];
    for await (const row of rows) {
      if (found.length === limit) {
        this.hasMore = true;
        break;
      }
      if (found.push(row) > DEFAULT_LIMITS.rows) throw tooMuch(`give more than ${DEFAULT_LIMITS.rows} rows`);
    }

    const result = output.shape(found, fields);
    const { requests, hasMore } = this;
    const meta = { strategy: 'chain', requests, parts: this.reports.map((each) => ({ ...each })) } as const;
    return output.isList ? { result, meta: { ...meta, hasMore } } : { result: result[0]!, meta };
  }

  private async extend(row: Row, at: number): Promise<Row[]> {
    const { step, inputFor } = this.links[at]!;
    const input = await this.blaming(at, () => inputFor(this.input, row));
    const found = input ? await this.callOnce(at, input) : [];
    if (found.length > 0) return found.map((more) => ({ ...row, ...more }));

    this.reports[at]!.unmatched++;
    if (step.ifNone === 'fail') {
      const cause = input ? 'It has nothing for that input.' : `The row ${quoted(row)} lacks a value that it needs.`;
      throw blamed(new ToolError('not_found', cause), at, step, input);
    }
    return step.ifNone === 'drop' ? [] : [{ ...row, ...renamed({}, step) }];
  }

  private callOnce(at: number, input: JsonObject): Promise<Row[]> {
    const key = JSON.stringify([at, input]);
    if (!this.asked.has(key)) {
      if (this.asked.size >= MAX_CHAIN_CALLS) throw tooMuch(`make more than ${MAX_CHAIN_CALLS} calls`);
      const rows = this.inTurn(() => this.call(at, input)).catch((error: unknown) => {
        if (error instanceof ToolError && error.code === 'not_found') return [];
        throw error;
      });
      this.asked.set(key, rows);
    }
    return this.asked.get(key)!;
  }

  private async call(at: number, input: JsonObject, limit?: number): Promise<Row[]> {
    const { step, part, fields } = this.links[at]!;
    this.reports[at]!.calls++;
    const { result, meta } = await this.blaming(at, () => this.callPart(part, input, { limit, fields }), input);
    this.reports[at]!.version = meta.version;
    this.requests += meta.requests ?? 0;
    if (meta.hasMore) this.hasMore = true;
    return ([result].flat() as Row[]).map((row) => renamed(row, step));
  }

  private async blaming<T>(at: number, work: () => T | Promise<T>, input?: JsonObject): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw blamed(error, at, this.links[at]!.step, input);
    }
  }
}

/** The part's own failure, with all that it tells the caller, under the name of its step. */
export function blamed(error: unknown, at: number, { tool }: ChainStep, input?: JsonObject): unknown {
  if (!(error instanceof ToolError || error instanceof ServiceError)) return error;
  const message = `Step ${at + 1} of the chain, ${tool}${input ? ` with ${quoted(input)}` : ''}: ${error.message}`;
  // It is the part that is healed or corrected, and the chain that is called again.
  const isOfPart = ['recipe_failed', 'ambiguous'].includes(error.code);
  const remedy = isOfPart ? remedyOf(error, tool) : error.remedy;
  // A copy, since the callers that shared a read have one error.
  const copy = Object.create(Object.getPrototypeOf(error) as object) as Error;
  return Object.assign(copy, error, { message, stack: error.stack, remedy, readings: undefined });
}

function renamed(row: Row, { fields }: ChainStep): Row {
  const valueOf = (field: string): Row[string] => (Object.hasOwn(row, field) ? row[field]! : null);
  return Object.fromEntries(Object.entries(fields!).map(([name, field]) => [name, valueOf(field)]));
}

/** Works on up to `ahead` items before their results are asked for. */
async function* flatMapInOrder<T>(
  items: Iterable<T> | AsyncIterable<T>,
  ahead: number,
  work: (item: T) => Promise<T[]>,
): AsyncGenerator<T> {
  const begun: Promise<T[]>[] = [];
  for await (const item of items) {
    const results = work(item);
    // It fails the whole when its turn comes.
    results.catch(() => undefined);
    if (begun.push(results) >= ahead) yield* await begun.shift()!;
  }
  for (const results of begun) yield* await results;
}

function quoted(value: JsonObject): string {
  return excerpt(JSON.stringify(value), 200);
}

function tooMuch(what: string): ToolError {
  return new ToolError('limit_exceeded', `The chain would ${what}.`);
}
