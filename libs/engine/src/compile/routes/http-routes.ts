import { type Field, type HttpStep, percentDecoded, type Template } from '#recipes';
import { CREDENTIAL_HEADERS, CREDENTIAL_PARAMETERS } from '../../lexicon/credentials.js';
import { containing } from '../../lexicon/match.js';
import type { Exchange } from '../../net/types.js';
import { withLookups } from '../inputs/bind.js';
import { formCharsetOf } from '../inputs/form-charset.js';
import type { HttpRoute } from '../../probe/prober.js';
import { COMMON_HEADERS, isOpaque } from '../../request/opaque.js';
import { place } from '../../request/placing.js';
import {
  httpStepOf,
  isSameEndpoint,
  partId,
  shapeOf,
  shapeOfAddress,
  type Part,
  type RequestShape,
} from '../../request/shape.js';
import {
  bareValue,
  clockTemplate,
  isNamedAsToken,
  sessionTemplate,
  type Token,
  traceToken,
  withScheme,
} from '../../request/tokens.js';
import type { Study } from '../../probe/study.js';
import { unique, wordsOf } from '../../values/text.js';
import { followTwins } from '../inputs/twins.js';

/** How much of what the browser sent is kept: tokens alone, its other headers too, the visit to the page, or the answer to its consent wall. */
type Effort = 'least' | 'headers' | 'visit' | 'consent';

const MAX_TOKEN_DEPTH = 2;
const CONTEXT_HEADERS = new Set(['referer', 'origin']);

/** Builds one request, and before it those that fetch its tokens. */
class RequestPlan {
  readonly lead = new Map<Exchange, HttpStep>();
  readonly carries = new Set<string>();
  private readonly names = new Set<string>();

  constructor(
    private readonly study: Study,
    private readonly history: Exchange[],
    private readonly secondVisit: Exchange[],
    private readonly effort: Effort,
  ) {
    for (const { input } of study.bindings) this.names.add(input);
  }

  shapeOf(exchange: Exchange): RequestShape | undefined {
    return shapeOf(exchange, formCharsetOf(this.study.approach));
  }

  templates(
    exchange: Exchange,
    shape: RequestShape,
    depth: number,
    tokens = new Map<string, string>(),
  ): Map<Part, Template | null> {
    const { templates, placed } = place(this.study.bindings, shape);
    for (const binding of this.study.bindings) if (placed.has(binding)) this.carries.add(binding.input);
    const twin = this.secondVisit.findLast((other) => isSameEndpoint(other, exchange));
    const again = twin && this.shapeOf(twin)?.parts;
    for (const part of shape.parts.filter((each) => !templates.has(each))) {
      const hasChanged =
        again?.some((other) => partId(other) === partId(part)) &&
        !again.some((other) => partId(other) === partId(part) && other.value === part.value);
      const known = clockTemplate(part, exchange.sentAt) ?? sessionTemplate(part, this.study.prober.session);
      const isToken = hasChanged === true || isNamedAsToken(part);
      const mayBeToken =
        !known && !CONTEXT_HEADERS.has(part.name) && (isToken || this.mayBePersonal(part)) && depth < MAX_TOKEN_DEPTH;
      const variable = mayBeToken ? this.fetchToken(part, exchange, depth, isToken) : undefined;
      if (variable) tokens.set(partId(part), variable);
      const template = known ?? (variable && withScheme(part, `vars.${variable}`));
      if (template) templates.set(part, template);
      else if ((hasChanged && part.place !== 'path') || !this.keeps(part)) templates.set(part, null);
    }
    for (const input of followTwins(exchange, shape, templates, this.study)) this.carries.add(input);
    return templates;
  }

  /** A value that the site hands a signed-in user may be that user's key, whatever its name. */
  private mayBePersonal(part: Part): boolean {
    const { prober, task } = this.study;
    const value = bareValue(part);
    const isOwnHeader = part.place === 'header' && !COMMON_HEADERS.has(part.name) && value.length >= 8;
    const isKept = prober.session !== undefined && part.place !== 'path' && this.keeps(part);
    return isKept && (isOwnHeader || isOpaque(value)) && !task.url.includes(value);
  }

  /** The cookie of the session that has the value, as the first page of the capture finds it. */
  private cookieToken(value: string, [source]: Exchange[]): Token | undefined {
    const cookie = this.study.prober.session?.cookies.find((each) => percentDecoded(each.value) === value);
    return cookie && source?.method === 'GET' ? { source, reader: { cookie: cookie.name } } : undefined;
  }

  private keeps({ place: where, name, value }: Part): boolean {
    // With a session, a credential that was not traced is the user's own, and must stay out of the recipe.
    if (where !== 'header')
      return (
        where === 'path' ||
        !this.study.prober.session ||
        !containing(CREDENTIAL_PARAMETERS).test(name) ||
        value.length < 8
      );
    if (this.study.prober.session && containing(CREDENTIAL_HEADERS).test(name)) return false;
    if (name === 'content-type') return value !== 'application/json';
    if (name === 'accept') return value.includes('json') && !value.includes('html');
    return CONTEXT_HEADERS.has(name) ? this.effort === 'visit' : this.effort !== 'least';
  }

  private fetchToken(part: Part, user: Exchange, depth: number, isToken: boolean): string | undefined {
    const earlier = this.history.slice(0, this.history.indexOf(user));
    // A token that each answer renews is first handed out elsewhere: go back to the first request to this endpoint.
    const first = earlier.find(
      (other) =>
        isSameEndpoint(other, user) && this.shapeOf(other)?.parts.some((each) => partId(each) === partId(part)),
    );
    const firstPart = first && this.shapeOf(first)!.parts.find((each) => partId(each) === partId(part))!;
    const token = first
      ? traceToken(bareValue(firstPart!), earlier.slice(0, earlier.indexOf(first)))
      : (traceToken(bareValue(part), earlier) ?? this.cookieToken(bareValue(part), earlier));
    // What a list hands out is a record's id, and its place there may go to another.
    if (!isToken && /\[\d+\]/.test(token?.reader.path ?? '')) return undefined;
    const shape = token && this.shapeOf(token.source);
    if (!token || !shape) return undefined;
    if (!this.lead.has(token.source)) {
      const templates = this.templates(token.source, shape, depth + 1);
      this.lead.set(
        token.source,
        httpStepOf(shape, this.study.task.site, (each) => templates.get(each)),
      );
    }
    let name =
      wordsOf(part.name)
        .filter((word) => /^[a-z]{2,}$/.test(word))
        .slice(-2)
        .join('_') || 'token';
    while (this.names.has(name)) name += '_';
    this.names.add(name);
    const step = this.lead.get(token.source)!;
    step.save = { ...step.save, [name]: token.reader satisfies Field };
    return name;
  }
}

/** The answer that the capture gave to a consent wall, with the requests for its tokens. */
function consentSteps(study: Study, secondVisit: Exchange[]): HttpStep[] {
  const { approach, task } = study;
  const history = approach.flatMap(({ exchanges }) => exchanges);
  const answer = history.find(({ answersNotice, responseHeaders }) => answersNotice && responseHeaders['set-cookie']);
  const plan = new RequestPlan(study, history, secondVisit, 'least');
  const shape = answer && plan.shapeOf(answer);
  if (!answer || !shape) return [];
  const templates = plan.templates(answer, shape, 0);
  return [...plan.lead.values(), httpStepOf(shape, task.site, (part) => templates.get(part))];
}

function routeOf(exchange: Exchange, study: Study, secondVisit: Exchange[], effort: Effort): HttpRoute[] {
  const { approach, task, bindings } = study;
  const plan = new RequestPlan(
    study,
    approach.flatMap(({ exchanges }) => exchanges),
    secondVisit,
    effort,
  );
  const shape = plan.shapeOf(exchange);
  if (!shape) return [];
  const tokens = new Map<string, string>();
  const templates = plan.templates(exchange, shape, 0, tokens);
  const rewritten = (changes: Map<Part, Template | null>): HttpStep => {
    const byId = new Map([...changes].map(([part, template]) => [partId(part), template]));
    const added = [...changes.keys()].filter((part) => !shape.parts.some((own) => partId(own) === partId(part)));
    const whole = { ...shape, parts: [...shape.parts, ...added] };
    const step = httpStepOf(whole, task.site, (part) =>
      byId.has(partId(part)) ? byId.get(partId(part)) : templates.get(part),
    );
    const spaces =
      (step.query ?? step.url.includes('?')) ? bindings.find((binding) => binding.spaces)?.spaces : undefined;
    return spaces ? { ...step, spaces } : step;
  };
  const fetch = rewritten(new Map());
  const visit =
    effort === 'visit' && plan.lead.size === 0
      ? [httpStepOf(shapeOfAddress(approach[0]!.url), task.site, () => undefined)]
      : [];
  const consent = effort === 'consent' ? consentSteps(study, secondVisit) : [];
  const steps = [...consent, ...withLookups([...visit, ...plan.lead.values(), fetch], bindings)];
  return [{ strategy: 'http_replay', lead: steps.slice(0, -1), fetch, carries: [...plan.carries], tokens, rewritten }];
}

/**
 * Ways to ask for a captured response again with any input, those that send least first. `secondVisit` is the
 * traffic of the same task in another session: what differs in it is no constant.
 */
export function httpRoutes(exchange: Exchange, study: Study, secondVisit: Exchange[]): HttpRoute[] {
  const history = study.approach.flatMap(({ exchanges }) => exchanges);
  let origin = exchange;
  for (let hop: Exchange | undefined = exchange; hop?.redirectedFrom; origin = hop ?? origin) {
    const from: string = hop.redirectedFrom;
    hop = history.slice(0, history.indexOf(hop)).findLast(({ url }) => url === from);
  }
  const efforts: Effort[] = ['least', 'headers', 'visit', 'consent'];
  const routes = efforts.flatMap((effort) =>
    unique([exchange, origin]).flatMap((start) => routeOf(start, study, secondVisit, effort)),
  );
  const most = Math.max(...routes.map(({ carries }) => carries.length));
  return unique(
    routes.filter(({ carries }) => carries.length === most),
    ({ lead, fetch }) => JSON.stringify([lead, fetch]),
  );
}
