import { escapePattern, selectAll, textOf, type ExpectStep, type Page, type Reader, type Step } from '#recipes';
import { bodyOf } from './html/dom.js';
import { attributeIs } from './html/selectors.js';
import { jsonOf } from './json/documents.js';
import { leavesOf, pathOfAll } from './json/leaves.js';
import type { Route } from './prober.js';
import { readAll } from './rows/choose-reader.js';
import type { Study } from './study.js';
import { loosely } from './values/patterns.js';
import { asText } from './values/text.js';

const PASSWORD_FIELD: Reader = { css: 'input[type="password"]' };
const SIGN_OUT = /(log|sign)[ _-]?(out|off)|abmelden|déconnexion|cerrar sesión/i;
const SIGN_IN = /^(log|sign)[ _-]?(in|on)$|^anmelden$|^connexion$|^iniciar sesión$/i;

function expectation(test: Pick<ExpectStep, 'present' | 'absent' | 'samePath'>): ExpectStep {
  return { op: 'expect', ...test, otherwise: 'signed_out', what: 'a signed-in view' };
}

function has(page: Page, reader: Reader): boolean {
  return readAll(reader, [{ page }])[0] !== undefined;
}

function controlsNamed(name: RegExp, page: Page): Reader[] {
  return selectAll('a, button', page.html).flatMap((control) => {
    const text = textOf(control);
    return text.length < 30 && name.test(text) ? { css: control.name, named: `^${loosely(text)}$` } : [];
  });
}

function signOutControl(page: Page): Reader | undefined {
  const byAddress = selectAll('a[href], form[action]', page.html).flatMap(({ name, attribs }) => {
    const attribute = name === 'a' ? 'href' : 'action';
    const word = SIGN_OUT.exec(attribs[attribute]!)?.[0];
    return word ? { css: name + attributeIs(attribute, word, '*=') } : [];
  });
  return [...byAddress, ...controlsNamed(SIGN_OUT, page)][0];
}

/** The page asks its visitor to sign in, and offers no way to sign out. */
export function looksSignedOut(page: Page): boolean {
  return !signOutControl(page) && (has(page, PASSWORD_FIELD) || controlsNamed(SIGN_IN, page).length > 0);
}

/** Such as the user's name in the page's header. */
function personalText(signedIn: Page, anonymous: Page): Reader | undefined {
  const strangersSee = textOf(bodyOf(anonymous));
  const personal = selectAll(
    ':is(header, nav, [role="banner"], [id*="user"], [class*="user"]) :not(:has(*))',
    signedIn.html,
  ).find((element) => {
    const text = textOf(element);
    return /\p{L}{3}/u.test(text) && text.length <= 40 && !strangersSee.includes(text);
  });
  return personal && { css: personal.name, named: `^${loosely(textOf(personal))}$` };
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

function telling(signedIn: Page, anonymous: Page): ExpectStep | undefined {
  if (jsonOf(anonymous) !== undefined) return undefined;
  const signs = [PASSWORD_FIELD, ...controlsNamed(SIGN_IN, anonymous)];
  const absent = signs.find((sign) => has(anonymous, sign) && !has(signedIn, sign));
  return absent
    ? expectation({ absent })
    : anonymous.url === anonymous.requestedUrl
      ? undefined
      : expectation({ samePath: true });
}

/** Steps that end the recipe by showing that the session still lives, when the list's own answer cannot. */
function laterWitness(route: Route, present: Reader, { task }: Study): Step[] {
  const inputs = JSON.stringify(route.fetch).replace(/\{\{input\.([\w-]+)( \| path)?\}\}/g, (_, name: string) =>
    JSON.stringify(asText(task.inputs[name])).slice(1, -1),
  );
  return [{ ...(JSON.parse(inputs) as Route['fetch']), paginate: undefined }, expectation({ present })];
}

/** Many sites answer a lapsed session with status 200. Learns to tell, by comparing a signed-in page with a stranger's. */
export async function withSessionChecks<R extends Route>(route: R, signedIn: Page, study: Study): Promise<R> {
  const { prober, task } = study;
  if (!prober.session) return route;
  const isJson = jsonOf(signedIn) !== undefined;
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
  const [anonymous] = (await prober.observeAsStranger(visit, task.inputs)).pages;
  // A refusal with an error status needs no check of ours.
  if (!anonymous) return route;
  const check = telling(signedIn, anonymous);
  if (check) return guarded(check);
  const witness = isJson && jsonOf(anonymous) !== undefined ? privateValue(signedIn, anonymous) : undefined;
  if (witness)
    return route.carries.length === 0
      ? guarded(expectation({ present: witness }))
      : { ...route, epilogue: laterWitness(route, witness, study) };
  const personal = isJson ? undefined : personalText(signedIn, anonymous);
  // With no difference to be seen, the session makes none to this page.
  return personal ? guarded(expectation({ present: personal })) : route;
}
