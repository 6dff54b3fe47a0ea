import { escapePattern, selectAll, textOf, type ExpectStep, type Page, type Reader, type Step } from '#recipes';
import { bodyOf } from '../page/dom.js';
import { selectorsFor } from '../page/selectors.js';
import { has, signInControls, signOutControl } from '../page/sign-in-signs.js';
import { dataOf } from '../runtime/json-of.js';
import { leavesOf, pathOfAll } from '../page/json-leaves.js';
import type { Route } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import { asText } from '../values/text.js';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Exchange } from '../net/types.js';
import { httpStepOf, shapeOf } from '../request/shape.js';
import { sessionTemplate } from '../request/tokens.js';

const INPUTS_COMPARED = 4;

export function expectation(test: Pick<ExpectStep, 'present' | 'absent' | 'samePath'>): ExpectStep {
  return { op: 'expect', ...test, otherwise: 'signed_out', what: 'a signed-in view' };
}

/** Such as the place for the user's name in the page's header. */
function personalElement(signedIn: Page, anonymous: Page): Reader | undefined {
  const strangersSee = textOf(bodyOf(anonymous));
  const personal = selectAll(
    ':is(header, nav, [role="banner"], [id*="user"], [class*="user"]) :not(:has(*))',
    signedIn.html,
  ).find((element) => {
    const text = textOf(element);
    return /\p{L}{3}/u.test(text) && text.length <= 40 && !strangersSee.includes(text);
  });
  const css = personal && selectorsFor(personal, undefined).find((each) => !has(anonymous, { css: each.css }))?.css;
  return css ? { css } : undefined;
}

/** A value that only the signed-in answer has, for an API that quietly gives strangers the public part. */
function privateValue(signedIn: Page, anonymous: Page): Reader | undefined {
  const leaf = leavesOf(signedIn.json).find(
    ({ value }) =>
      typeof value === 'string' &&
      /^[^"\\]{4,80}$/.test(value) &&
      !/\d{4}/.test(value) &&
      !anonymous.text.includes(value),
  );
  const pattern = leaf && `(${escapePattern(asText(leaf.value))})`;
  return leaf && { path: pathOfAll(leaf.keys), transforms: [{ op: 'text' }, { op: 'pattern', pattern: pattern! }] };
}

export function telling(signedIn: Page, anonymous: Page): ExpectStep | undefined {
  if (dataOf(anonymous) !== undefined) return undefined;
  const absent = signInControls(anonymous).find((sign) => has(anonymous, sign) && !has(signedIn, sign));
  return absent
    ? expectation({ absent })
    : anonymous.url === anonymous.requestedUrl
      ? undefined
      : expectation({ samePath: true });
}

/** Steps that end the recipe by showing that the session still lives, when the list's own answer cannot. */
function laterWitness(
  exchange: Exchange | undefined,
  present: Reader | undefined,
  { task, prober }: Study,
): Step[] | undefined {
  const shape = exchange && shapeOf(exchange);
  if (!shape || !present) return undefined;
  const request = httpStepOf(
    shape,
    task.site,
    (part) => sessionTemplate(part, prober.session) ?? (part.place === 'header' ? null : undefined),
  );
  return [request, expectation({ present })];
}

/** The page that the task starts on, if the server writes a way to sign out into it. That holds for any login. */
function pageWitness(study: Study): Step[] | undefined {
  const served = study.approach[0]!.exchanges.findLast(
    (exchange) => exchange.kind === 'document' && isAnswered(exchange),
  );
  return laterWitness(served, served && signOutControl(pageOf(served)), study);
}

/** The example may have only public rows, while another input has private ones. */
async function rowWitness(route: Route, study: Study): Promise<Step[] | undefined> {
  for (const input of [study.task.inputs, ...study.probes.study.slice(0, INPUTS_COMPARED)]) {
    const [own, strangers] = [
      await study.prober.observe(route, input),
      await study.prober.observeAsStranger(route, input),
    ];
    const [ours, theirs] = [own.pages[0], strangers.pages[0]];
    const present = ours && theirs && dataOf(ours) !== undefined ? privateValue(ours, theirs) : undefined;
    if (present) return laterWitness(own.exchanges.at(-1), present, study);
  }
  return undefined;
}

/** Many sites answer a lapsed session with status 200. Learns to tell, by comparing a signed-in page with a stranger's. */
export async function withSessionChecks<R extends Route>(route: R, signedIn: Page, study: Study): Promise<R> {
  const { prober, task } = study;
  if (!prober.session) return route;
  const isJson = dataOf(signedIn) !== undefined;
  const present = isJson ? undefined : signOutControl(signedIn);
  const opening = route.lead.findIndex(({ op }) => op === 'goto');
  const guarded = (check: ExpectStep): R => {
    // A browser must notice before it looks for controls that a sign-in page lacks.
    const lead =
      opening >= 0 && opening < route.lead.length - 1 ? route.lead.toSpliced(opening + 1, 0, check) : route.lead;
    return { ...route, lead, checks: [check] };
  };
  if (present) return guarded(expectation({ present }));

  const visit = opening < 0 ? route : { ...route, lead: route.lead.slice(0, opening + 1) };
  const {
    pages: [anonymous],
    error,
  } = await prober.observeAsStranger(visit, task.inputs);
  if (error && ['timeout', 'site_unavailable'].includes(error.code))
    throw new DeadEnd(`what a stranger is shown could not be seen: ${error.message}`);
  // A refusal with an error status needs no check of ours.
  if (!anonymous) return route;
  const check = telling(signedIn, anonymous);
  if (check) return guarded(check);
  const personal = isJson ? undefined : personalElement(signedIn, anonymous);
  if (personal) return guarded(expectation({ present: personal }));
  const own = isJson && route.carries.length === 0 ? privateValue(signedIn, anonymous) : undefined;
  const epilogue = isJson ? (pageWitness(study) ?? (own ? undefined : await rowWitness(route, study))) : undefined;
  // With no difference to be seen, the session makes none to this page.
  return own && !epilogue ? guarded(expectation({ present: own })) : { ...route, epilogue };
}
