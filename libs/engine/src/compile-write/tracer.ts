import {
  compileField,
  type HttpStep,
  isObject,
  type Json,
  type LookupStep,
  type Reader,
  selectAll,
  type Step,
  type Template,
} from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import { attributeIs } from '../page/selectors.js';
import { jsonOf } from '../runtime/json-of.js';
import { lastName } from '../page/json-leaves.js';
import { httpStepOf, type Part, partId, type RequestShape } from '../request/shape.js';
import {
  bareValue,
  clockTemplate,
  isNamedAsToken,
  readerOfValue,
  sessionTemplate,
  withScheme,
} from '../request/tokens.js';
import { asText, sameText } from '../values/text.js';
import type { Exchange } from '../net/types.js';
import { refersTo } from '../runtime/steps/references.js';
import { SECRET_NAME } from '../write/preview.js';
import { choicesOn, type ChoicesStep, choicesSteps, pairsUp, readersOfId } from './choices.js';
import type { RunPair, Twice } from './run-pair.js';
import { looksRandom, type ServedForm } from './form.js';
import { choicesOf } from './variants.js';

/** A value of a request that only the page knows how to make. */
export class Untraceable extends Error {}

const NOT_COPIED = /^(referer|x-request-id|x-correlation-id)$/;

export function isSecret(part: Part): boolean {
  return (
    part.place !== 'path' && (isNamedAsToken(part) || (SECRET_NAME.test(part.name) && looksRandom(bareValue(part))))
  );
}

/** Keeps a JSON member's type, whatever the type of the value that goes there. */
export function typedAs(template: Template, { keys }: Part, { json }: RequestShape): Template {
  const sent = keys?.reduce<Json | undefined>((value, key) => (value as Record<string, Json> | undefined)?.[key], json);
  return typeof sent === 'number' ? template.replace(/^\{\{([\w.-]+)(?: \| or:"")?\}\}$/, '{{$1 | number}}') : template;
}

/** Finds where each value of a request comes from, and gathers the steps that fetch those. */
export class Tracer {
  /** In the order in which they must run. */
  readonly steps: Step[] = [];
  readonly fetches = new Map<Exchange, HttpStep>();
  /** The page that the request in hand is made from, and its form. */
  served?: Twice<Exchange>;
  form?: ServedForm;
  private readonly names = new Set<string>();
  private readonly lookedUp = new Map<string, Template>();

  constructor(
    private readonly pair: RunPair,
    private readonly site: string,
  ) {
    for (const input of Object.keys(pair.script.example)) this.names.add(input);
  }

  /** `own` decides a part first: undefined leaves it to the tracer. A part that `isOfRecord` is never a constant. */
  stepFor(
    request: Twice<Exchange>,
    own?: (part: Part) => Template | null | undefined,
    isOfRecord?: (part: Part) => boolean,
  ): HttpStep {
    const { shape, others } = this.pair.partsOf(request) ?? {};
    if (!shape || !others) throw new Untraceable('its body is neither a form nor JSON');
    const earlier = this.pair.readsBefore(request).filter(([each]) => isAnswered(each));
    const echoes = shape.parts.filter((part) => isOfRecord?.(part));
    const templates = new Map<Part, Template | null | undefined>();
    for (const part of shape.parts) {
      const decided = own?.(part);
      const found =
        decided === undefined ? this.trace(part, others.get(part)!, shape, request[0], earlier, echoes) : decided;
      templates.set(part, found && typedAs(found, part, shape));
    }
    const step = httpStepOf(shape, this.site, (part) => templates.get(part));
    for (const { input } of this.pair.script.entries) {
      if (new RegExp(`\\{\\{vars\\.${input}[ }]`).test(JSON.stringify(step))) this.addChoices(input);
    }
    return step;
  }

  /** The step that reads this again, after those that it needs. */
  fetch(read: Twice<Exchange>): HttpStep {
    let step = this.fetches.get(read[0]);
    if (step) return step;
    // Asking as the browser did lets the site redirect to wherever it does this time.
    const origin = this.pair.readsBefore(read).findLast(([{ url }]) => url === read[0].redirectedFrom);
    step = origin ? this.fetch(origin) : this.stepFor(read);
    if (!origin) this.steps.push(step);
    this.fetches.set(read[0], step);
    return step;
  }

  /** Adds a request that may change the site. Later steps read its answer, and never ask for it again. */
  send([exchange]: Twice<Exchange>, step: HttpStep): void {
    this.steps.push(step);
    this.fetches.set(exchange, step);
  }

  /** The variable that has what `reader` finds in an answer. */
  save(read: Twice<Exchange>, wanted: string, reader: Reader): string {
    const name = this.nameFor(wanted.replace(/\W+/g, '_'));
    const step = this.fetch(read);
    step.save = { ...step.save, [name]: reader };
    return `vars.${name}`;
  }

  private trace(
    part: Part,
    other: string,
    shape: RequestShape,
    sent: Exchange,
    earlier: Twice<Exchange>[],
    echoes: Part[],
  ): Template | null | undefined {
    const { pair } = this;
    const { session } = pair.runs[0];
    if (part.place === 'header') {
      const isOwn = Object.keys(session.headers).some((name) => name.toLowerCase() === part.name);
      if (isOwn || NOT_COPIED.test(part.name) || (part.name === 'accept' && sent.kind === 'document')) return null;
      if (part.name === 'origin' && [this.site, 'null'].includes(part.value)) return '{{site}}';
      if (part.name === 'content-type') return undefined;
    }
    const values: Twice<string> = [part.value, other];
    const varies = part.value !== other;
    const known = pair.byInputs(part, other, shape.parts) ?? (varies ? clockTemplate(part, sent.sentAt) : undefined);
    if (known) return known;
    const byLabel = (varies || /\d/.test(part.value)) && this.byLabel(values, earlier);
    if (byLabel) return byLabel;
    if (!varies && !isSecret(part) && !looksRandom(part.value) && !echoes.includes(part)) return undefined;
    const handed =
      this.byReading(part, other, earlier, echoes.includes(part) && !varies) ??
      (varies ? undefined : sessionTemplate(part, session));
    if (handed ?? (!varies && !isSecret(part) && !echoes.includes(part))) return handed;
    throw new Untraceable(`the page makes its ${partId(part)} itself`);
  }

  /** The id of the record that an input names, read from the list in which the browser picked it. */
  private byLabel(ids: Twice<string>, earlier: Twice<Exchange>[]): Template | undefined {
    for (const { input } of this.pair.script.entries.filter(({ kind }) => kind === 'pick')) {
      const labels = this.pair.valuesOf(input);
      if ((labels[0] === labels[1]) !== (ids[0] === ids[1])) continue;
      const key = JSON.stringify([input, ids]);
      const known = this.lookedUp.get(key);
      if (known) return known;
      const found = this.choicesIn(earlier, labels, ids);
      const refresh = found && this.refreshOf(...found);
      if (!refresh) continue;
      const as = this.nameFor(`${input}_id`);
      this.steps.push({ op: 'lookup', input, as, choices: {}, refresh });
      this.lookedUp.set(key, `{{vars.${as}}}`);
      return `{{vars.${as}}}`;
    }
    return undefined;
  }

  private choicesIn(
    reads: Twice<Exchange>[],
    labels: Twice<string>,
    ids: Twice<string>,
  ): [Twice<Exchange>, ChoicesStep] | undefined {
    for (const read of reads.toReversed()) {
      const fitting = choicesSteps(pageOf(read[0]), labels[0], ids[0]).filter((step) =>
        read.every((exchange, at) => pairsUp(pageOf(exchange), step, labels[at]!, ids[at]!)),
      );
      if (fitting[0]) return [read, fitting[0]];
    }
    return undefined;
  }

  private refreshOf(read: Twice<Exchange>, rows: ChoicesStep): Step[] | undefined {
    const request = { ...this.fetch(read) };
    if (request.write) return undefined;
    delete request.save;
    return [request, rows];
  }

  /** A value that an earlier answer handed out: a token, a version, or a field of the record. */
  private byReading(part: Part, other: string, earlier: Twice<Exchange>[], isByName: boolean): Template | undefined {
    const values = [bareValue(part), bareValue({ ...part, value: other })] as Twice<string>;
    for (const read of earlier.toReversed()) {
      const reader = this.readersIn(read, values[0], part, isByName).find(
        (each) => each.cookie !== undefined || read.every((exchange, at) => this.readsAs(each, exchange, values[at]!)),
      );
      if (!reader) continue;
      const name = part.keys ? lastName(part.keys) : part.place === 'path' ? 'id' : part.name;
      // A field that is empty is read as null.
      return withScheme(part, this.save(read, name, reader) + (isByName ? ' | or:""' : ''));
    }
    return undefined;
  }

  /** `isByName`: the value is the record's, and any other place may have it by chance. */
  private readersIn([exchange]: Twice<Exchange>, value: string, part: Part, isByName: boolean): Reader[] {
    const page = pageOf(exchange);
    const isServed = exchange === this.served?.[0];
    const cookies = this.pair.runs[0].session.cookies.filter(
      (cookie) => isServed && value.length >= 8 && cookie.value === value,
    );
    const forms =
      this.form && isServed
        ? readersOfId(this.form.forms[0], page, value).map((each) => ({ css: this.form!.css, ...each }))
        : [];
    const json = jsonOf(page);
    const name = part.keys ? lastName(part.keys) : part.name;
    const field = `input${attributeIs('name', name)}:not([type="checkbox"], [type="radio"])`;
    const inField =
      json === undefined && selectAll(field, page.html).length === 1 ? [{ css: field, attribute: 'value' }] : [];
    const sameName = isObject(json) ? [{ path: `$[${JSON.stringify(name)}]` }] : inField;
    if (isByName && value.length < 8) return sameName;
    // A short value that is the same for both inputs could be found anywhere.
    const anywhere =
      value.length >= 8 || exchange.url !== this.partnerOf(exchange).url
        ? [readerOfValue(exchange, value) ?? []].flat()
        : [];
    return [
      ...forms,
      ...(isObject(json) || isByName ? sameName : []),
      ...anywhere,
      ...cookies.map(({ name }) => ({ cookie: name })),
    ];
  }

  private partnerOf(exchange: Exchange): Exchange {
    return this.pair.reads.find(([each]) => each === exchange)![1];
  }

  private readsAs(reader: Reader, exchange: Exchange, value: string): boolean {
    try {
      return asText(compileField(reader)({ page: pageOf(exchange) })) === value;
    } catch {
      return false;
    }
  }

  /** Turns an option's label into its value, by the options that the site offers at the time of the call. */
  addChoices(input: string): void {
    const { script, runs, reads } = this.pair;
    const { served } = this;
    const entry = script.entries.findLast(
      (each) => each.input === input && (each.kind === 'choice' || each.kind === 'list'),
    );
    if (!entry || this.steps.some((step) => step.op === 'lookup' && step.as === input)) return;
    const act = runs[0].acts[entry.at]!;
    const example = asText([script.example[input]!].flat()[0]);
    const all = choicesOf(act);
    const byLabel = all.some(({ label }) => sameText(label, example));
    const select = `select${attributeIs('name', act.control?.name ?? '')}`;
    const hasValues = served && selectAll(`${select} option[value]`, pageOf(served[0]).html).length > 0;
    const value: Reader = hasValues ? { attribute: 'value' } : {};
    const rows = `${this.form?.css ?? ''} ${select} option:not([disabled], [value=""])`.trim();
    const options: ChoicesStep = { op: 'select', rows, fields: { label: byLabel ? {} : value, value } };
    const id = all.find(({ label }) => sameText(label, example))?.value ?? example;
    const isServed = served && choicesOn(pageOf(served[0]), options).some((choice) => choice.value === id);
    const fetched = reads
      .filter(([each]) => each.kind === 'data' && isAnswered(each))
      .map(([each]): Twice<Exchange> => [each, each]);
    const source = isServed ? ([served, options] as const) : this.choicesIn(fetched, [example, example], [id, id]);
    const fixed = Object.fromEntries(all.map((choice) => [byLabel ? choice.label : choice.value, choice.value]));
    const lookup: LookupStep = { op: 'lookup', input, as: input, choices: fixed };
    const refresh =
      source &&
      this.refreshOf(
        reads.find(([each]) => each === source[0][0])!,
        source[1],
      );
    if (refresh && !refersTo(refresh, `vars\\.${input}`))
      return void this.steps.push({ ...lookup, choices: {}, refresh });
    if (
      this.steps.some((step) => 'write' in step) &&
      String(choicesOf(runs[1].acts[entry.at]!).map(Object.values)) !== String(all.map(Object.values))
    ) {
      throw new Untraceable(`the choices for ${input} depend on an earlier step of the form`);
    }
    // Ahead of any step of the form, so that an unknown choice sends none.
    this.steps.unshift(lookup);
  }

  private nameFor(wanted: string): string {
    let name = wanted || 'value';
    for (let count = 2; this.names.has(name); count++) name = `${wanted}${count}`;
    this.names.add(name);
    return name;
  }
}
