import type { Element } from 'domhandler';
import { withBoundedEffort } from '../effort.js';
import { ToolError } from '../errors.js';
import { formFields, formOf } from '../html/form.js';
import { isDisabled, selectAll } from '../html/select.js';
import { compileTransforms } from '../transforms/transforms.js';
import type { FormPaging, Json, LinkPaging, Reader } from '../types.js';
import { isContainer, own, show } from '../values.js';
import { compileField, compileMatchReader, readerOf, readsHtml } from './field.js';
import { nextInHeader } from './link-header.js';
import { findElements } from './locate.js';
import type { Page } from './page.js';

export interface FormSubmission {
  method: 'GET' | 'POST';
  /** For a GET without a query, since the fields replace it. */
  url: string;
  fields: [string, string][];
}

/** What sites leave in the last page's "next" link. */
const LEADS_NOWHERE = /^(?:#.*|javascript: ?(?:void ?\(?0?\)?)?;?)$/is;

/** The next page's absolute address, or undefined on the last page. `control` is the link, if it is known already. */
export function nextAddress(paging: LinkPaging, page: Page, control?: Element): string | undefined {
  const value = readNext(readerOf(paging.next), page, control);
  if (value === undefined || value === null || value === false) return undefined;
  if (typeof value !== 'string') throw new ToolError('recipe_failed', "the next page's address is not a text");
  if (LEADS_NOWHERE.test(value.trim())) return undefined;
  const url = httpAddress(value, page);
  return url.href === page.url.split('#')[0] ? undefined : url.href;
}

function readNext(reader: Reader, page: Page, control?: Element): Json | undefined {
  if (reader.header?.toLowerCase() === 'link') {
    const link = nextInHeader(own(page.headers, 'link'));
    return compileTransforms(reader.transforms ?? [])(link ?? null, page);
  }
  if (!readsHtml(reader)) return compileField(reader)({ page });
  const controls = control ? [control] : findElements(reader, { page }).filter((element) => !isDisabled(element));
  return compileMatchReader({ ...reader, attribute: reader.attribute ?? 'href' })(controls, page);
}

/** The request for the next page, or undefined if the control is gone or disabled. */
export function formSubmission(paging: FormPaging, page: Page, known?: Element): FormSubmission | undefined {
  const control = known ?? findElements(paging.submit, { page }).find((element) => !isDisabled(element));
  if (!control) return undefined;
  const form = paging.form === undefined ? formOf(control, page.html) : selectAll(paging.form, page.html)[0];
  if (!form) throw new ToolError('recipe_failed', 'the control for the next page has no form');

  let fields = withBoundedEffort(() => formFields(form, control, page.html), page.text.length);
  for (const [name, field] of Object.entries(paging.set ?? {})) {
    const value = compileField(field)({ page, nodes: [control] });
    if (value === undefined || isContainer(value)) {
      throw new ToolError('recipe_failed', `the control for the next page gives no value for ${show(name)}`);
    }
    const at = fields.findIndex(([other]) => other === name);
    fields = fields.filter(([other]) => other !== name);
    fields.splice(at < 0 ? fields.length : at, 0, [name, String(value ?? '')]);
  }

  const method = (control.attribs.formmethod ?? form.attribs.method)?.toUpperCase() === 'POST' ? 'POST' : 'GET';
  const url = httpAddress((control.attribs.formaction ?? form.attribs.action)?.trim() || page.url, page);
  if (method === 'GET') url.search = '';
  return { method, url: url.href, fields };
}

function httpAddress(address: string, page: Page): URL {
  const url = page.resolve(address);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new ToolError(
      'recipe_failed',
      `the next page is behind a ${url.protocol} address, which cannot be requested`,
    );
  }
  url.hash = '';
  return url;
}
