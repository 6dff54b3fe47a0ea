import { compileText, type Json, type JsonObject, type Template } from '#recipes';
import { isAnswered } from '../capture/pages.js';
import { segmentsOf } from '../net/safety.js';
import { templateOfText, type Variable } from '../request/placing.js';
import { type Part, partId, type RequestShape, shapeOf } from '../request/shape.js';
import type { Pair } from '../request/spellings.js';
import { affinity, asText, sameText } from '../values/text.js';
import type { Exchange } from '../net/types.js';
import { signatureOf } from '../write/player.js';
import { asSent } from '../write/from-page.js';
import type { Script, DryRun } from './types.js';
import { rewritingOf, spelledIn } from './spelling.js';
import { choicesOf, isKey } from './variants.js';

/** The same thing in the example's run and in one for another input. */
export type Twice<T> = [T, T];

/** A value that follows an input. */
interface Follower {
  input: string;
  placeholder: string;
  values: Twice<string>;
  /** The name of the form control that takes it. */
  control?: string;
}

const MIN_INSIDE_LENGTH = 4;

const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n');

export function writeOf({ write, sentAt }: DryRun): Exchange {
  const { method, url, headers, body } = asSent(write);
  const kind = write.resourceType === 'Document' ? 'document' : 'data';
  return {
    kind,
    method,
    url,
    requestHeaders: headers,
    requestBody: body,
    sentAt,
    status: 0,
    responseHeaders: {},
    body: '',
  };
}

/** The earlier steps of the form that a run has sent. */
export function stepsOf({ earlier = [] }: Script, { acts, input }: DryRun): { exchange: Exchange; at: number }[] {
  const data = Object.values(input).flat().map(asText);
  const isStep = ({ method, url, requestBody: body }: Exchange, at: number): boolean =>
    earlier.includes(`${at} ${signatureOf({ method, url, body, resourceType: '' }, data)}`);
  return acts.flatMap(({ exchanges }, at) =>
    exchanges.flatMap((exchange) => (isStep(exchange, at) ? { exchange, at } : [])),
  );
}

function outlineOf({ kind, method, url, status }: Exchange): string {
  const { pathname, searchParams } = new URL(url);
  return JSON.stringify([kind, method, status, segmentsOf(pathname).length, [...searchParams.keys()]]);
}

/** Two dry runs of a script, side by side. What differs between them follows an input, or comes from the site. */
export class RunPair {
  readonly write: Twice<Exchange>;
  /** What the browser read before the write, in order, and the answers to the form's earlier steps. */
  readonly reads: Twice<Exchange>[];
  /** Those steps, and last the write, each with the index of its action. */
  readonly legs: { request: Twice<Exchange>; at: number }[];
  private readonly followers: Follower[];

  constructor(
    readonly script: Script,
    readonly runs: Twice<DryRun>,
  ) {
    this.write = [writeOf(runs[0]), writeOf(runs[1])];
    const steps = stepsOf(script, runs[0]);
    this.reads = runs[0].acts.flatMap(({ exchanges }, at) =>
      exchanges
        .filter((exchange) => exchange.method === 'GET' || steps.some((step) => step.exchange === exchange))
        .map((exchange): Twice<Exchange> => {
          const isAlike = (other: Exchange): boolean => outlineOf(other) === outlineOf(exchange);
          const others = runs[1].acts[at]!.exchanges.filter(isAlike);
          const rank = exchanges.filter(isAlike).indexOf(exchange);
          return [exchange, others.find(({ url }) => url === exchange.url) ?? others[rank] ?? others[0] ?? exchange];
        }),
    );
    this.legs = [
      ...steps.map(({ exchange, at }) => ({ request: this.reads.find(([each]) => each === exchange)!, at })),
      { request: this.write, at: script.steps.length - 1 },
    ];
    this.followers = Object.keys(script.example).flatMap((input) => this.followersOf(input));
  }

  /** What had been read when the request was made. */
  readsBefore([request]: Twice<Exchange>): Twice<Exchange>[] {
    const at = this.reads.findIndex(([exchange]) => exchange === request);
    return at < 0 ? this.reads : this.reads.slice(0, at);
  }

  /** The page that a request is made from, as the server sent it. */
  servedBefore(request: Twice<Exchange>): Twice<Exchange> | undefined {
    return this.readsBefore(request).findLast(([exchange]) => exchange.kind !== 'data' && isAnswered(exchange));
  }

  /** What the controls of an action held in each run, before it. */
  heldAt(at: number): Twice<Json | undefined> {
    return [this.runs[0].acts[at]!.sight?.held, this.runs[1].acts[at]!.sight?.held];
  }

  get keys(): string[] {
    return Object.keys(this.script.example).filter((input) => isKey(input, this.script, this.runs[0].acts));
  }

  get charset(): string {
    return this.runs[0].acts.at(-1)!.charset;
  }

  valuesOf(input: string): Twice<string> {
    return [asText(this.runs[0].input[input]), asText(this.runs[1].input[input])];
  }

  /** A request taken apart, with the value that each part has in the other run. */
  partsOf([first, second]: Twice<Exchange>): { shape: RequestShape; others: Map<Part, string> } | undefined {
    const [shape, other] = [shapeOf(first, this.charset), shapeOf(second, this.charset)];
    if (!shape || !other) return undefined;
    const named = (parts: Part[], part: Part): Part[] => parts.filter((each) => partId(each) === partId(part));
    const ofFiles = (this.runs[0].write.files ?? []).flatMap(({ file }) => [file.mediaType, String(file.size)]);
    const others = shape.parts.map((part): [Part, string] => {
      const twin = named(other.parts, part)[named(shape.parts, part).indexOf(part)];
      // A file's type is the same in both runs, and no constant.
      const isOfFile = part.name !== 'content-type' && ofFiles.includes(part.value);
      return [part, isOfFile ? '' : (twin?.value ?? '')];
    });
    return { shape, others: new Map(others) };
  }

  /** The template that gives both values from the inputs, if one does. */
  byInputs(part: Part, other: string, siblings: Part[]): Template | undefined {
    const seen = [part.value, other].map(withLineFeeds) as Twice<string>;
    for (const follower of this.followers) {
      const filter = rewritingOf([0, 1].map((at) => ({ given: follower.values[at]!, sent: seen[at]! })) as Twice<Pair>);
      if (filter !== undefined && isNoCoincidence(follower, part, siblings))
        return `{{${follower.placeholder}${filter}}}`;
    }
    const spelled = spelledIn(seen[0], this.runs[0].input).map((each) => templateOfText(seen[0], [each]).template);
    const fitting = spelled.find((each) => this.rendered(each) === seen[1]);
    if (fitting !== undefined && part.place !== 'header') return fitting;
    const inside = this.followers.filter(
      ({ values }) => values[0] !== values[1] || values[0].length >= MIN_INSIDE_LENGTH,
    );
    const variables = inside.map(({ placeholder, values }): Variable => ({ placeholder, sent: values[0] }));
    const { template, placed } = templateOfText(seen[0], variables);
    if (placed.length === 0 || part.place === 'header') return undefined;
    const spellings = [' | json', ' | quoted', ''].map((filter) => template.replaceAll(' | quoted', filter));
    return spellings.find((each) => this.rendered(each) === seen[1]);
  }

  private rendered(template: Template): string {
    const vars = this.followers.flatMap(({ placeholder, input, values }): [string, Json][] =>
      placeholder.startsWith('vars.') ? [[input, values[1]]] : [],
    );
    const input: JsonObject = this.runs[1].input;
    return compileText(template)({ site: '', input, session: {}, loop: {}, vars: Object.fromEntries(vars) });
  }

  private followersOf(input: string): Follower[] {
    const entry = this.script.entries.findLast((each) => each.input === input)!;
    const [act, other] = this.runs.map(({ acts }) => acts[entry.at]!);
    const own = { input, placeholder: `input.${input}`, values: this.valuesOf(input), control: act!.control?.name };
    if (entry.kind !== 'choice') return [own];
    const ids = [act!, other!].map((each, at) => {
      const choices = choicesOf(each);
      const wanted = own.values[at]!;
      return (
        (choices.find(({ label }) => sameText(label, wanted)) ?? choices.find(({ value }) => value === wanted))
          ?.value ?? wanted
      );
    });
    return [{ ...own, placeholder: `vars.${input}`, values: ids as Twice<string> }, own];
  }
}

/** A value that was not varied may equal a constant by chance, so its place must speak for it. */
function isNoCoincidence({ input, values, control }: Follower, part: Part, siblings: Part[]): boolean {
  if (values[0] !== values[1]) return true;
  if (siblings.some(({ name }) => name === control)) return part.name === control;
  const isOnlyOne = siblings.filter(({ value }) => value === part.value).length === 1;
  return (
    part.place !== 'header' && (isOnlyOne || values[0].length >= MIN_INSIDE_LENGTH || affinity(input, part.name) > 0)
  );
}
