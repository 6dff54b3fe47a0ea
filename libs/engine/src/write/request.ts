import type { Element } from 'domhandler';
import {
  compileLacking,
  compileParameters,
  encodeForm,
  formFields,
  formOf,
  type HttpStep,
  type Page,
  type Scope,
  selectAll,
  ToolError,
} from '#recipes';
import { shownAddress, withoutFragment } from '../net/addresses.js';
import type { HttpRequest } from '../net/redirects.js';
import { compileRequest, encodeMultipart, FORM_TYPE } from '../runtime/steps/http-request.js';
import type { Pair, Sent } from './parts.js';
import { methodOf } from './plan.js';

export function sentOf({ url, ...request }: HttpRequest): Sent {
  return { ...request, url: url.href };
}

export function controlsOf(form: Element, page: Page): Element[] {
  return selectAll('input, select, textarea, button', page.html).filter((each) => formOf(each, page.html) === form);
}

export function hasType({ attribs }: Element, ...types: string[]): boolean {
  return types.includes(attribs.type?.toLowerCase() ?? '');
}

/** What the form would send untouched, without a button and without files. */
export function untouchedFields(form: Element, page: Page): Pair[] {
  const files = controlsOf(form, page).flatMap((control) => (hasType(control, 'file') ? control.attribs.name : []));
  return formFields(form, form, page.html).filter(([name]) => !files.includes(name));
}

/** The page that the write is made from: the latest that has its form, or else the latest that is markup. */
export function formPageOf({ write }: HttpStep, pages: readonly Page[]): Page | undefined {
  const markup = pages.filter(({ text }) => text.trimStart().startsWith('<'));
  const css = write?.form;
  return markup.findLast((page) => css === undefined || selectAll(css, page.html).length > 0) ?? markup.at(-1);
}

function theForm(css: string, page: Page | undefined): Element {
  const [form, another] = page ? selectAll(css, page.html) : [];
  if (form && !another) return form;
  const where = page ? shownAddress(page.url) : 'the recipe';
  throw new ToolError('recipe_failed', `${where} has ${form ? 'several forms' : 'no form'} like ${css}`);
}

/** The form's fields, with the given ones in the place of those that have these `names`. An empty value clears a checkbox. */
function filledIn(form: Element, page: Page, names: string[], given: Pair[], omitted: readonly string[]): Pair[] {
  const controls = controlsOf(form, page);
  const valuesFor = (name: string): Pair[] => {
    const named = controls.filter(({ attribs }) => attribs.name === name);
    const own = given.filter(([each]) => each === name);
    if (!named.some((control) => hasType(control, 'checkbox') || control.attribs.multiple !== undefined)) return own;
    // A hidden field of the same name is how a form says "not ticked".
    const twins = named.filter((control) => hasType(control, 'hidden'));
    return [...twins.map(({ attribs }): Pair => [name, attribs.value ?? '']), ...own.filter(([, value]) => value)];
  };
  const givenNames = new Set(names);
  const pending = new Set(givenNames);
  const kept = untouchedFields(form, page).flatMap(([name, value]): Pair[] => {
    if (givenNames.has(name)) return pending.delete(name) ? valuesFor(name) : [];
    return omitted.includes(name) ? [] : [[name, value]];
  });
  return [...kept, ...[...pending].flatMap(valuesFor)];
}

/** Like a browser's, a request names the page that it comes from. A form may hold that, to go back there. */
export function madeOn(request: HttpRequest, page: Page | undefined): HttpRequest {
  if (!page?.text.trimStart().startsWith('<') || new URL(page.url).origin !== request.url.origin) return request;
  return { ...request, headers: { referer: withoutFragment(page.url), ...request.headers } };
}

export async function renderWrite(step: HttpStep, scope: Scope, page?: Page): Promise<HttpRequest> {
  const request = madeOn(await compileRequest(step)(scope), page);
  const { form: css, omit = [] } = step.write ?? {};
  if (css === undefined) return request;

  const own = step.multipart ?? step.form ?? {};
  const given = compileParameters(own)(scope);
  // The field of an input that is left out stays as it is, where an empty list clears it.
  const names = Object.keys(own).filter((name) => ![own[name]!].flat().every((each) => compileLacking(each)(scope)));
  const asBrowser = given.map(([name, value]): Pair => [name, value.replace(/\r\n?|\n/g, '\r\n')]);
  const pairs = filledIn(theForm(css, page), page!, names, asBrowser, omit);
  const { type, text } = step.multipart
    ? await encodeMultipart(pairs)
    : { type: request.headers['content-type'] ?? FORM_TYPE, text: encodeForm(pairs, step.charset) };
  return { ...request, method: methodOf(step), headers: { ...request.headers, 'content-type': type }, body: text };
}
