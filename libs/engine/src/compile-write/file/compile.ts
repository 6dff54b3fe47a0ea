import { escapeTemplate, type HttpStep, type Json, type PresentValue, type Template, ToolError } from '#recipes';
import type { Exchange } from '../../net/types.js';
import { lastName, type Leaf, pathOf } from '../../page/json-leaves.js';
import { place, type Variable } from '../../request/placing.js';
import { httpStepOf, type Part, partId, type RequestShape, shapeOf } from '../../request/shape.js';
import { clockTemplate, withScheme } from '../../request/tokens.js';
import { jsonOf } from '../../runtime/json-of.js';
import type { BuildRequest } from '../../spec/types.js';
import { sessionMarker } from '../../traffic/import.js';
import { affinity, asText, unique, wordsOf } from '../../values/text.js';
import { CREATES, DESTROYS } from '../../write/task-kind.js';
import { defineWrite } from '../definition.js';
import { type DryRunner, keyOf } from '../dry-runner.js';
import { looksRandom } from '../form.js';
import { membersOf, withMembers } from '../record.js';
import { isWithin } from '../scripted-step.js';
import { spelledIn } from '../spelling.js';
import { isSecret, typedAs } from '../tracer.js';
import type { FileDraft } from '../types.js';
import { changedBy } from './changes.js';
import { type Source, Sources } from './sources.js';
import { pagesBehind } from './way.js';

/** They name one sending of the request, or the page that it came from. */
const NOT_COPIED = /^(referer|(x-)?(request-id|correlation-id|idempotency-key))$/;

const nameOf = ({ keys, name }: Part): string => (keys ? lastName(keys) : name);
const isInBody = ({ place }: Part): boolean => place === 'json' || place === 'form';

/** Makes a recipe of a request that no form sends, such as one to an API. The request itself is never sent. */
class FileCompiler {
  readonly templates = new Map<Part, Template | null>();
  /** JSON members that are copied from the record. */
  readonly members: Leaf[] = [];
  readonly edits: Record<string, PresentValue> = {};
  readonly sources: Sources;
  /** The parts that have an input. */
  readonly entered: Map<Part, Template | null>;

  constructor(
    private readonly sent: Exchange,
    private readonly shape: RequestShape,
    private readonly runner: DryRunner,
  ) {
    const { inputs } = runner.task;
    const variables = Object.entries(inputs).map(([name, value]): Variable => ({
      placeholder: `input.${name}`,
      sent: asText(value),
      ...(Array.isArray(value) && { entries: value.map(asText) }),
    }));
    const spelled = shape.parts.flatMap(({ value }) => spelledIn(value, inputs));
    this.entered = place([...variables, ...unique(spelled, ({ placeholder }) => placeholder)], shape).templates;
    for (const [part, template] of this.entered) this.templates.set(part, template && typedAs(template, part, shape));
    this.sources = new Sources(runner, variables);
    this.checkPlaces();
  }

  private get open(): Part[] {
    return this.shape.parts.filter(
      (part) => !this.templates.has(part) && !this.members.some((member) => isWithin(part, member)),
    );
  }

  private partsOf(input: string): Part[] {
    return [...this.entered].flatMap(([part, template]) =>
      new RegExp(`\\{\\{input\\.${input}[ }]`).test(template ?? '') ? part : [],
    );
  }

  /** One request cannot show which of two equal values follows an input. */
  private checkPlaces(): void {
    for (const [input, example] of Object.entries(this.runner.task.inputs)) {
      const parts = this.partsOf(input);
      if (parts.length === 0) {
        throw failure(
          `The file's request does not have the input ${input} (${JSON.stringify(example).slice(0, 80)}). Give each input as the request has it, or make a recording`,
        );
      }
      const isShort = typeof example === 'boolean' || asText(example).length < 4;
      if (
        isShort &&
        parts.length > 1 &&
        parts.some((part) => part.place !== 'path' && affinity(input, nameOf(part)) === 0)
      ) {
        throw failure(
          `The example of ${input} is in several places of the request (${parts.map(partId).join(', ')}). Use one that is in no other`,
        );
      }
      // The address that opens the record has its key too.
      const path = this.shape.parts.filter((part) => part.place === 'path' && part.value === asText(example));
      if (path.length === 1 && !this.templates.has(path[0]!)) {
        this.entered.set(path[0]!, `{{input.${input}}}`);
        this.templates.set(path[0]!, `{{input.${input}}}`);
      }
    }
  }

  async traceTokens(traffic: Exchange[]): Promise<void> {
    const { sent, sources } = this;
    const { task, session } = this.runner;
    const pages = unique([...pagesBehind(sent, traffic, task), `${task.site}/`]).filter(
      (address) => sent.method !== 'GET' || address !== sent.url,
    );
    for (const part of this.open) {
      const kept = Object.keys(session?.values ?? {}).reduce(
        (text, name) => text.replaceAll(sessionMarker(name), `{{session.${name}}}`),
        escapeTemplate(part.value),
      );
      const clock = clockTemplate(part, sent.sentAt);
      if (part.place === 'header' && NOT_COPIED.test(part.name))
        this.templates.set(part, part.name === 'referer' ? '{{site}}/' : null);
      else if (part.place === 'header' && part.name === 'origin') this.templates.set(part, '{{site}}');
      else if (kept !== escapeTemplate(part.value) || clock) this.templates.set(part, clock ?? kept);
      else if (
        isSecret(part) ||
        (part.place !== 'path' && looksRandom(part.value) && !/^(content-type|accept)$/.test(part.name))
      ) {
        const variable = await sources.tokenFor(
          part,
          nameOf(part),
          traffic.filter(({ sentAt }) => sentAt <= sent.sentAt),
          pages,
        );
        if (variable) this.templates.set(part, withScheme(part, variable));
      }
    }
  }

  /** An edit's address mostly gives the record too, with what the inputs replace and what a PUT must send again. */
  async readRecord(traffic: Exchange[]): Promise<void> {
    const { task } = this.runner;
    const isEdit = this.mayOverwrite && this.shape.json !== undefined;
    const source = isEdit ? await this.sources.read(this.sent.url, { accept: 'application/json' }) : undefined;
    const record = source ? membersOf(jsonOf(source.page)) : [];
    const inRecord = (name: string): Leaf | undefined => record.find(({ keys }) => lastName(keys) === name);
    const isWhole = this.sent.method !== 'PATCH';
    const saved = (from: Source, { keys }: Leaf): string =>
      this.sources.save(from, lastName(keys), { path: pathOf(keys) });
    for (const input of Object.keys(task.inputs)) {
      const parts = this.partsOf(input);
      const own = parts.every(isInBody) && parts.length === 1 ? inRecord(nameOf(parts[0]!)) : undefined;
      if (own) {
        this.edits[input] = { read: { op: 'map', path: '$', fields: { value: pathOf(own.keys) } } };
        this.sources.use(source!);
      }
      if (!task.optional?.includes(input) || !this.mayOverwrite || !isWhole) continue;
      if (!own)
        throw failure(
          `Nothing shows what the site does to a record's ${input} if the request lacks it, so it cannot be optional. Make a recording`,
        );
      this.templates.set(parts[0]!, `${this.templates.get(parts[0]!)!.slice(0, -2)} | or:${saved(source!, own)}}}`);
    }
    const sent = isWhole && source ? membersOf(this.shape.json) : [];
    const keys = Object.entries(task.inputs).filter(([input]) => !this.partsOf(input).every(isInBody));
    // What the file changes is not copied from the record, so it is asked about.
    const changed = source
      ? changedBy(
          this.sent,
          sent,
          keys.map(([, value]) => asText(value)),
          traffic,
        )
      : [];
    for (const member of sent) {
      const own = inRecord(lastName(member.keys));
      const isTaken = this.shape.parts.some((part) => isWithin(part, member) && !this.open.includes(part));
      if (own && !isTaken && !this.isSaid(member.value) && !changed.includes(lastName(member.keys)))
        this.members.push({ keys: member.keys, value: `{{${saved(source!, own)} | or:null}}` });
    }
    const hasChange =
      changed.length > 0 ||
      Object.keys(task.inputs).some((input) => this.partsOf(input).every(isInBody)) ||
      this.open.some((part) => isInBody(part) && this.isSaid(part.value));
    if (this.members.length > 0 && !hasChange) {
      throw failure(
        "The file's request has the whole record, and nothing shows which of its values is the change. Give that as an input, or make a recording",
      );
    }
  }

  /** What may be one record's, or one sending's, is sent with every call only if a person says so. */
  async askAboutConstants(): Promise<void> {
    const { method } = this.sent;
    // All that a PATCH has is the change if it has but one value. With more, it may be a form's whole record.
    const isSingle = method === 'PATCH' && membersOf(this.shape.json).length === 1;
    const hasKey = this.entered.size > 0 && !isSingle && (this.mayOverwrite || /^(PUT|PATCH)$/.test(method));
    const doubtful = this.open.filter(
      (part) => isInBody(part) && !isSecret(part) && !this.isSaid(part.value) && (hasKey || looksRandom(part.value)),
    );
    const empty = membersOf(this.shape.json).filter(
      ({ keys, value }) =>
        hasKey &&
        /^(null|\[\])$/.test(asText(value)) &&
        !this.members.some((each) => pathOf(each.keys) === pathOf(keys)),
    );
    const names = unique([...doubtful.map(nameOf), ...empty.map(({ keys }) => lastName(keys))]);
    if (names.length === 0) return;
    const answer = await this.runner.ask({
      key: `input/constants/${keyOf(names.join())}`,
      kind: 'input',
      text: "The file's request has fields that are no inputs. If they are the example record's own, each call would overwrite another record's with them. Should every call send them as they are?",
      evidence: names.join(', ').slice(0, 600),
      options: [{ id: 'constant', label: 'Yes: every call sends these same values' }],
    });
    if (answer !== 'constant') throw failure(`Give inputs for ${names.slice(0, 12).join(', ')}, or make a recording`);
  }

  get step(): HttpStep {
    const step = httpStepOf(this.shape, this.runner.task.site, (part) => this.templates.get(part));
    const write = Object.keys(this.edits).length > 0 ? { edits: this.edits } : {};
    return { ...step, ...(step.json !== undefined && { json: withMembers(step.json, this.members) }), write };
  }

  private get mayOverwrite(): boolean {
    const { text } = this.runner.task;
    return this.sent.method !== 'DELETE' && !CREATES.test(text) && !DESTROYS.test(text);
  }

  /** The task names the value, as "Close a ticket" does `closed`. */
  private isSaid(value: Json): boolean {
    const said = wordsOf(this.runner.task.text);
    const words = typeof value === 'string' ? wordsOf(value) : [];
    return (
      words.length > 0 &&
      words.every((word) => said.some((each) => each === word || (each.length > 3 && word.startsWith(each))))
    );
  }
}

function failure(reason: string): ToolError {
  return new ToolError('build_failed', `${reason}.`);
}

export async function compileFile(sent: Exchange, request: BuildRequest, runner: DryRunner): Promise<FileDraft> {
  const shape = shapeOf(sent);
  if (!shape) throw failure("The body of the file's request is neither a form nor JSON");
  runner.context.report("placing the inputs in the file's request, which is not sent");
  const compiler = new FileCompiler(sent, shape, runner);
  await compiler.traceTokens(request.traffic ?? []);
  await compiler.readRecord(request.traffic ?? []);
  await compiler.askAboutConstants();
  const strategy = sent.kind === 'document' ? 'html_fetch' : 'http_replay';
  const tool = defineWrite(
    runner.task,
    { strategy, steps: [...compiler.sources.steps, compiler.step] },
    () => ({}),
    request,
  );
  const renewed = [
    ...[...compiler.templates.keys()].filter((part) => !compiler.entered.has(part)).map(nameOf),
    ...compiler.members.map(({ keys }) => lastName(keys)),
  ];
  return { candidates: [tool], unusedInputs: [], failedInputs: [], unmatchedInputs: [], rejections: [], sent, renewed };
}
