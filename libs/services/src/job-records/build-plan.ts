import { isDeepStrictEqual } from 'node:util';
import type { AskedQuestion } from '#engine/questions/interview';
import { NONE } from '#engine/questions/types';
import type { BuildRequest } from '#engine/spec/types';
import { checkBuildRequest } from '#engine/stages/check-request';
import type { ToolName } from '../domain/names.js';
import { ServiceError } from '../errors.js';
import type { LoginContents } from '../domain/login.js';
import { type BuildSources, readSources } from './build-sources.js';
import type { Job } from '../domain/job.js';
import { originsNamedIn } from './named-origins.js';

interface Placing extends Partial<ToolName> {
  login?: string;
  /** `false` keeps the operator's build from replacing a tool that has its name. */
  replace?: boolean;
}

export interface BuildOrder extends BuildSources, Placing {}

export const FILE_KINDS = ['recording', 'har', 'curl'] as const;
export type FileKind = (typeof FILE_KINDS)[number];

/** What an order says that is not the compiler's to know. */
export interface BuildTerms extends Placing {
  file?: FileKind;
  /** The login that its file holds. */
  found?: LoginContents;
  /** Origins that an app has named, which the operator does not allow by going on with its build, however often. */
  unvouched?: string[];
}

/** An order that has been read and checked. */
export interface BuildPlan {
  request: BuildRequest;
  terms: BuildTerms;
}

export interface BuildChanges extends Partial<BuildOrder> {
  /** Fields of the earlier order to leave out. */
  without?: string[];
}

/** With another of these, the build is not the one that the answers were given for. */
const WAY: (keyof BuildRequest)[] = ['url', 'recording', 'traffic', 'authority', 'output'];

export function planOf({ droplet, name, login, replace, ...sources }: BuildOrder): BuildPlan {
  const { request, found } = readSources(sources);
  const file = FILE_KINDS.find((kind) => sources[kind] !== undefined);
  return { request, terms: { droplet, name, login, replace, file, found } };
}

/** The order behind a plan, without its file. */
export function orderOf({ request, terms: { droplet, name, login, replace } }: BuildPlan): BuildOrder {
  const order = { ...request, recording: undefined, traffic: undefined, isFromApp: undefined };
  return { ...order, droplet, name, login, replace };
}

/** The earlier plan with the changes. A file that is given takes the place of the earlier one, whatever their kinds. */
export function changedPlan(earlier: BuildPlan, { without = [], ...changes }: BuildChanges): BuildPlan {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const [both] = given.find(([field]) => without.includes(field)) ?? [];
  if (both) throw new ServiceError('invalid_input', `${both} is given, and is in without too. Choose one.`);
  const kept = Object.entries(orderOf(earlier)).filter(([field]) => !without.includes(field));
  const order = Object.fromEntries([...kept, ...given]) as unknown as BuildOrder;
  const { file, found, droplet, name, replace } = earlier.terms;
  // Consent to replace one tool is none to replace another.
  const isMoved = order.droplet !== droplet || order.name !== name || order.url !== earlier.request.url;
  if (replace && isMoved) order.replace = changes.replace ?? false;

  const plan = planOf(order);
  const named = earlier.request.isFromApp ? originsNamedIn(earlier.request) : [];
  plan.terms.unvouched = [...new Set([...(earlier.terms.unvouched ?? []), ...named])];
  if (!file || plan.terms.file || without.includes(file)) return plan;
  if (new URL(order.url).origin !== new URL(earlier.request.url).origin) {
    const detail = `The build's ${file} is of another site than this url. Give a new file, or name ${file} in without.`;
    throw new ServiceError('invalid_input', detail);
  }
  const { recording, traffic, isFromApp } = earlier.request;
  const request = { ...plan.request, recording, traffic, isFromApp };
  checkBuildRequest(request);
  return { request, terms: { ...plan.terms, file, found } };
}

/** The fields of the request that differ, and `login` if that does. */
export function differencesOf(earlier: BuildPlan, later: BuildPlan): string[] {
  // As they are stored, so that a member that is undefined is one that is absent.
  const stored = ({ request, terms }: BuildPlan): Record<string, unknown> =>
    JSON.parse(JSON.stringify({ ...request, isFromApp: undefined, login: terms.login ?? terms.found })) as Record<
      string,
      unknown
    >;
  const [before, after] = [stored(earlier), stored(later)];
  return Object.keys({ ...before, ...after }).filter((field) => !isDeepStrictEqual(before[field], after[field]));
}

/** The same order with the same capture and answers would only fail again: the site has changed, or an answer was wrong. */
export function mustStartAfresh({ error }: Pick<Job, 'error'>, differences: string[]): boolean {
  return differences.length === 0 && error?.code === 'build_failed';
}

/** "None of these" is never kept, since it is often why the build failed. */
export function answersThatHold(questions: AskedQuestion[], differences: string[]): AskedQuestion[] {
  if (WAY.some((field) => differences.includes(field))) return [];
  const isOtherGoal = ['inputs', 'sample', 'login'].some((field) => differences.includes(field));
  // A caller's readers hold until they are turned down, or the build is asked something else.
  const last = questions.findLast(({ kind, reader }) => reader ?? kind === 'reader');
  const readersHold = last?.reader !== undefined && differences.every((field) => field === 'login');
  return questions.filter(({ kind, answer, reader, answeredBy }) => {
    if (answer === undefined || answer === NONE) return false;
    if (reader) return readersHold && answeredBy !== 'model';
    // What a request does to the site does not depend on what is wanted of it.
    if (kind === 'request') return true;
    return !differences.includes('task') && !(kind === 'action' && isOtherGoal);
  });
}
