import { type HttpStep, type LookupStep, type Recipe, type Step, ToolError } from '#recipes';

/** One request that may change the site, and the reads that fetch its form, tokens and ids. */
export interface Leg {
  before: Step[];
  write: HttpStep;
}

/** A write recipe in its parts. */
export interface Plan {
  /** The earlier steps of a form, and last the change itself. */
  legs: [Leg, ...Leg[]];
  /** The first leg's reads: all that may be repeated. */
  before: Step[];
  /** The last leg's request. */
  write: HttpStep;
  /** Checks and readers of the answer, and further reads. */
  after: Step[];
}

const BROWSER_ORDER = 'a write that has "fromPage" follows browser actions alone, and no other has any';
const ACTIONS = new Set(['goto', 'click', 'fill', 'choose', 'press', 'scroll', 'wait']);

export function methodOf(step: HttpStep): string {
  return step.method ?? ((step.json ?? step.form ?? step.multipart ?? step.write?.form) === undefined ? 'GET' : 'POST');
}

export function isSafeMethod(method: string): boolean {
  return method === 'GET' || method === 'HEAD';
}

function requestsIn(steps: readonly Step[]): HttpStep[] {
  return steps.flatMap((step) => {
    if (step.op === 'http') return step;
    return requestsIn(step.op === 'each' ? step.steps : step.op === 'lookup' ? (step.refresh ?? []) : []);
  });
}

function refusal(detail: string): ToolError {
  return new ToolError('invalid_recipe', `recipe: ${detail}`);
}

/** The steps with `write`; without one, the only request that is no GET, or the only request. */
function writesAmong(requests: HttpStep[]): HttpStep[] {
  const marked = requests.filter(({ write }) => write);
  if (marked.length > 0) return marked;
  const unsafe = requests.filter((step) => !isSafeMethod(methodOf(step)));
  const [write, another] = unsafe.length > 0 ? unsafe : requests;
  if (!write) throw refusal('a write tool needs an "http" step that makes the change');
  if (another) throw refusal('a write tool makes one change: mark that "http" step with "write": {}');
  return [write];
}

const acts = ({ op }: Step): boolean => ACTIONS.has(op);

function checkLeg({ before, write }: Leg, isOnlyOne: boolean): void {
  if (write.paginate || write.when !== undefined) throw refusal('a write cannot have "paginate" or "when"');
  const isInOrder = write.write?.fromPage ? isOnlyOne && before.length > 0 && before.every(acts) : !before.some(acts);
  if (!isInOrder) throw refusal(BROWSER_ORDER);
  if (write.write?.form !== undefined && (write.json !== undefined || isSafeMethod(methodOf(write)))) {
    throw refusal('"write.form" needs a request that carries a form');
  }
}

export function planOf({ steps }: Recipe): Plan {
  const writes = writesAmong(requestsIn(steps));
  const places = writes.map((write) => steps.indexOf(write));
  if (places.includes(-1)) throw refusal('a write is sent once, so it cannot stand inside "each" or "lookup"');
  const legs = writes.map((write, at) => ({ before: steps.slice((places[at - 1] ?? -1) + 1, places[at]), write }));
  for (const leg of legs) checkLeg(leg, legs.length === 1);
  const after = steps.slice(places.at(-1)! + 1);
  if (after.some(acts) || steps.some(({ op }) => op === 'read')) throw refusal(BROWSER_ORDER);
  const later = [...legs.slice(1).flatMap(({ before }) => before), ...after];
  if (requestsIn(later).some((step) => !isSafeMethod(methodOf(step)))) {
    throw refusal('after a write, only GET requests may follow');
  }
  return { legs: legs as Plan['legs'], before: legs[0]!.before, write: writes.at(-1)!, after };
}

export function lookupsOf({ legs }: Plan): LookupStep[] {
  return legs.flatMap(({ before }) => before.filter((step) => step.op === 'lookup'));
}
