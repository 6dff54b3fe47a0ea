import type { Element } from 'domhandler';
import { ToolError } from '../errors.js';
import { formFields, formOf } from '../html/form.js';
import { isDisabled } from '../html/select.js';
import { textOf } from '../html/text.js';
import { compilePattern } from '../pattern.js';
import { queryOf } from '../query.js';
import type { Numbering, Reader } from '../types.js';
import { findElements } from './locate.js';
import type { Page } from './page.js';

/** A control that leads to the next page. */
export interface Onward {
  control: Element;
  /** The number of that page, if the paging counts them. */
  number?: number;
}

const ELLIPSIS = /^(…|\.{2,3})$/;

function countIn(text: string | null | undefined): number | undefined {
  return text && /^\d{1,12}$/.test(text) ? Number(text) : undefined;
}

function addressIn(control: Element, attribute: string, page: Page): URL | undefined {
  const address = control.attribs[attribute]?.trim();
  return address && URL.canParse(address, page.url) ? page.resolve(address) : undefined;
}

function folderOf(path: string): string {
  return path.replace(/\/(index\.\w+)?$/, '');
}

/** Only an address of the list itself counts: a row may link to the second page of something else. */
function numberOf(control: Element, { parameter, path }: Numbering, attribute: string, page: Page): number | undefined {
  if (parameter === undefined && path === undefined) {
    return countIn(control.name === 'input' ? control.attribs.value : textOf(control));
  }
  const url = addressIn(control, attribute, page);
  if (!url) {
    const form = formOf(control, page.html);
    return countIn(form && formFields(form, control, page.html).findLast(([name]) => name === parameter)?.[1]);
  }
  const here = new URL(page.url).pathname;
  if (path === undefined) {
    return folderOf(url.pathname) === folderOf(here) ? countIn(queryOf(url).get(parameter!)) : undefined;
  }
  const [there, own] = [url.pathname, here].map((each) => compilePattern(`^(.*?)${path}`).extract(each));
  const isOwn = typeof there === 'string' && folderOf(there) === folderOf(own ?? here);
  return isOwn ? countIn(compilePattern(path).extract(url.pathname)) : undefined;
}

/** How many parameters a link sets otherwise than the page's own address. */
function distanceOf(control: Element, attribute: string, page: Page): number {
  const ours = [...queryOf(new URL(page.url))].map(String);
  const address = addressIn(control, attribute, page);
  const theirs = address ? [...queryOf(address)].map(String) : [];
  return [...ours, ...theirs].filter((pair) => !ours.includes(pair) || !theirs.includes(pair)).length;
}

/**
 * The enabled controls that lead to the page after this one, best first. `current` is this page's number. Without a
 * numbering, all that the reader finds do.
 */
export function onwardControls(reader: Reader, page: Page, numbered?: Numbering, current?: number): Onward[] {
  const controls = findElements(reader, { page }).filter((element) => !isDisabled(element));
  if (!numbered) return controls.map((control) => ({ control }));
  const { attribute = 'href' } = reader;
  const at = current ?? numbered.start;
  const all = controls.map((control) => ({ control, number: numberOf(control, numbered, attribute, page) }));
  const later = all.filter(({ number = -1 }) => number > at);
  const number = later.reduce((least, each) => Math.min(least, each.number!), Infinity);
  if (later.length > 0 && (numbered.isOffset || number === at + 1)) {
    return later
      .filter((each) => each.number === number)
      .sort((a, b) => distanceOf(a.control, attribute, page) - distanceOf(b.control, attribute, page));
  }
  // A row of numbers may end in dots that lead on.
  const passed = all.findLastIndex((each) => each.number !== undefined && each.number < at);
  const isByCaption = numbered.parameter === undefined && numbered.path === undefined;
  const dots = isByCaption && passed >= 0 && controls.slice(passed).find((each) => ELLIPSIS.test(textOf(each)));
  if (dots) return [{ control: dots, number: at + 1 }];
  if (later.length === 0) return [];
  throw new ToolError('recipe_failed', `the pager leads to page ${number}, but not to page ${at + 1}`);
}
