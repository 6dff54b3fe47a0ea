import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json, type JsonObject, type ToolDefinition, ToolError } from '#recipes';
import { lastName, leavesOf, nodesOf } from '../../page/json-leaves.js';
import { affinity, asText, isBlank, wordsOf } from '../../values/text.js';
import { isSameValue } from '../present.js';
import { knownPages } from './addresses.js';
import { CATCH_UP_MS, isOnLanding, isRewritten } from './read-back.js';
import { essence, marksOf } from './tone.js';
import { type Attempt, type Finding, unknown, written } from './types.js';

/** A read tool of the write's site. */
export interface ReadTool {
  name: string;
  definition: ToolDefinition;
  read(input: JsonObject, signal: AbortSignal): Promise<Json>;
}

/** What a call writes, and to which record. */
export interface Subject {
  tool: ToolDefinition;
  keys: JsonObject;
  values: JsonObject;
}

/** Null where the site has no such record, and undefined where the tool failed. */
type Reading = Json | undefined;

const READ_LIMIT_MS = 8000;
const MIN_TELLING_LENGTH = 8;

function namesOf(schema: Json | undefined): string[] {
  return isObject(schema) && isObject(schema.properties) ? Object.keys(schema.properties) : [];
}

/** The result's fields that are named like the input, and whether each lies in a list of the record. */
function fieldsLike(name: string, { outputSchema }: ToolDefinition): { isListed: boolean }[] {
  const row = outputSchema.type === 'array' ? (outputSchema.items ?? null) : outputSchema;
  return nodesOf(row).flatMap(({ keys, value }) =>
    keys.at(-2) === 'properties' && affinity(name, lastName(keys)) === 1
      ? { isListed: keys.includes('items') || (isObject(value) && value.type === 'array') }
      : [],
  );
}

/** The read's input, if the write's gives all that it needs. One key serves under any name, since only evidence counts. */
function inputFor({ inputSchema }: ToolDefinition, { keys, values }: Omit<Subject, 'tool'>): JsonObject | undefined {
  const required = Array.isArray(inputSchema.required) ? inputSchema.required.map(asText) : [];
  const given = Object.keys(keys).length > 0 ? keys : values;
  const [only, another] = Object.values(keys);
  if (required.every((name) => name in given)) {
    return Object.fromEntries(namesOf(inputSchema).flatMap((name) => (name in given ? [[name, given[name]!]] : [])));
  }
  return required.length === 1 && only !== undefined && another === undefined ? { [required[0]!]: only } : undefined;
}

/** How many values of the result show the input. */
function countOf(result: Reading, name: string, value: Json): number {
  const entries = [value].flat();
  const marks = marksOf(entries.map(asText));
  return leavesOf(result ?? null).filter(
    (leaf) =>
      marks.some((mark) => essence(asText(leaf.value)).includes(mark)) ||
      (affinity(name, lastName(leaf.keys)) === 1 && entries.some((each) => isRewritten(leaf.value, each))),
  ).length;
}

/** A read tool that may show what a write changes. Names choose it; only its results before and after count. */
export class Witness {
  private before: Reading;

  private constructor(
    private readonly tool: ReadTool,
    private readonly input: JsonObject,
    private readonly subject: Subject,
    private readonly signal: AbortSignal,
  ) {}

  private static choose(tools: readonly ReadTool[], subject: Subject, signal: AbortSignal): Witness | undefined {
    const [noun = ''] = wordsOf(subject.tool.title)
      .slice(1)
      .filter(({ length }) => length > 3);
    const fitting = tools.flatMap((tool) => {
      const { definition } = tool;
      // It gets the write's session, which must go nowhere that the write could not take it.
      if (definition.origins.some((origin) => !subject.tool.origins.includes(origin))) return [];
      const input = inputFor(definition, subject);
      const shown = Object.keys(subject.values).filter((name) => fieldsLike(name, definition).length > 0).length;
      const isAboutIt = wordsOf(definition.title).includes(noun);
      if (!input || !(subject.tool.isDestructive ? isAboutIt : shown > 0)) return [];
      const isByName = Object.keys(input).some((name) => name in subject.keys);
      const rank =
        4 * Number(isByName) + 2 * Number(definition.outputSchema.type !== 'array') + Number(isAboutIt) + shown / 10;
      return { witness: new Witness(tool, input, subject, signal), rank };
    });
    return fitting.sort((a, b) => b.rank - a.rank)[0]?.witness;
  }

  /** Reads the record before the write. Undefined if no tool fits. */
  static async summon(tools: readonly ReadTool[], subject: Subject, signal: AbortSignal): Promise<Witness | undefined> {
    const witness = Witness.choose(tools, subject, signal);
    if (witness) witness.before = await witness.read();
    return witness?.before === undefined ? undefined : witness;
  }

  /** A record that was just made, by the id that the site gave it. */
  static async confirmNew(
    finding: Finding,
    id: string,
    tools: readonly ReadTool[],
    subject: Subject,
    signal: AbortSignal,
  ): Promise<Finding> {
    const records = tools.filter(({ definition }) => definition.outputSchema.type !== 'array');
    const witness = Witness.choose(records, { ...subject, keys: { id } }, signal);
    return witness?.showsChange(await witness.read()) ? witness.confirming(finding) : finding;
  }

  /** `present` is what the write's own form showed of the record. */
  async judge(finding: Finding, attempt: Attempt, present: JsonObject): Promise<Finding> {
    // To a stranger, any record may look deleted.
    if (finding.isPartial || (finding.isSignedOut && this.subject.tool.isDestructive)) return finding;
    // A list may lack a record for many reasons, so it can only settle a doubt.
    if (finding.outcome === 'rejected' || (finding.outcome === 'written' && !this.isKeyed)) return finding;
    let after = await this.read();
    const isDenied = (): boolean =>
      finding.outcome === 'written' &&
      isDeepStrictEqual(after, this.before) &&
      this.wouldShow(finding, attempt, present);
    if (isDenied()) after = await sleep(CATCH_UP_MS).then(() => this.read());
    if (this.showsChange(after)) return this.confirming(finding);
    if (!isDenied()) return finding;
    const { evidence, page, message } = finding;
    return unknown(`${evidence}, but ${this.tool.name} shows the record as it was`, { page, message });
  }

  private confirming({ page, message, outcome }: Finding): Finding {
    return written(`${this.tool.name} shows the change`, {
      page,
      message: outcome === 'written' ? message : undefined,
    });
  }

  private showsChange(after: Reading): boolean {
    const { tool, keys, values } = this.subject;
    if (after === undefined || (after === null && !this.isKeyed)) return false;
    const counts = (of: JsonObject): { name: string; was: number; is: number }[] =>
      Object.entries(of).map(([name, value]) => ({
        name,
        was: countOf(this.before, name, value),
        is: countOf(after, name, value),
      }));
    if (tool.isDestructive) {
      const wasThere = !isBlank(this.before) && after === null;
      return wasThere || counts({ ...keys, ...values }).some(({ was, is }) => was > 0 && is === 0);
    }
    const all = counts(values);
    const isMissing = ({ name, is }: (typeof all)[number]): boolean =>
      is === 0 && fieldsLike(name, this.tool.definition).length > 0;
    // Among many records, one more of a common value may be anybody's doing.
    return all.some(({ was, is }) => is > was && (this.isKeyed || was === 0)) && !all.some(isMissing);
  }

  get isKeyed(): boolean {
    return Object.keys(this.subject.keys).length > 0 && Object.keys(this.input).length > 0;
  }

  /** The tool reads the very record, and the very value, that the write is about. */
  private wouldShow(finding: Finding, attempt: Attempt, present: JsonObject): boolean {
    const { tool, keys, values } = this.subject;
    const leaves = leavesOf(this.before ?? null);
    const pages = knownPages(attempt).map(({ text }) => essence(text));
    const texts = leaves
      .map(({ value }) => essence(asText(value)))
      .filter(({ length }) => length >= MIN_TELLING_LENGTH);
    if (!this.isKeyed || !texts.some((text) => pages.some((page) => page.includes(text)))) return false;
    if (tool.isDestructive) {
      return (
        !Array.isArray(this.before) && Object.keys({ ...keys, ...values }).length === Object.keys(this.input).length
      );
    }
    return Object.entries(values).some(([name, value]) => {
      const isSamePlace = leaves.some(
        (leaf) => affinity(name, lastName(leaf.keys)) === 1 && isSameValue(leaf.value, present[name]),
      );
      const fields = fieldsLike(name, this.tool.definition);
      const isItsPlace = name in present ? isSamePlace : fields.some(({ isListed }) => isListed);
      return isItsPlace && countOf(this.before, name, value) === 0 && !isOnLanding(value, finding, attempt);
    });
  }

  private hasKeys(row: Json): boolean {
    return Object.entries(this.subject.keys).every(([name, value]) => countOf(row, name, value) > 0);
  }

  private read(): Promise<Reading> {
    const signal = AbortSignal.any([this.signal, AbortSignal.timeout(READ_LIMIT_MS)]);
    return this.tool
      .read(this.input, signal)
      .then((result) => (Array.isArray(result) && !this.isKeyed ? result.filter((row) => this.hasKeys(row)) : result))
      .catch((error: unknown) => (error instanceof ToolError && error.code === 'not_found' ? null : undefined));
  }
}
