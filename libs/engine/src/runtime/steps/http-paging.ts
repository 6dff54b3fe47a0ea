import type { Element } from 'domhandler';
import {
  type ControlPaging,
  type Field,
  compileField,
  compileText,
  compileUntil,
  type CounterPaging,
  type CursorPaging,
  encodeForm,
  type FormPaging,
  formSubmission,
  type Json,
  type JsonObject,
  type LinkPaging,
  nextAddress,
  onwardControls,
  type Page,
  readerOf,
  type Paging,
  type Scope,
  ToolError,
} from '#recipes';
import { parseAddress, shownAddress, withoutFragment } from '../../net/addresses.js';
import { headersFor, type HttpRequest } from '../../net/redirects.js';
import type { PageOutcome } from '../page-sink.js';
import { FORM_TYPE } from './http-request.js';

export interface NextPage {
  /** False when only asking for the page can tell whether it exists. */
  isCertain: boolean;
  loop?: JsonObject;
  /** The loop values of the page after it, where they can be told. */
  beyond?: JsonObject;
  /** The list seems to have ended, by a page size that the site may have changed. Rows on this page are a fault. */
  mustBeEmpty?: boolean;
  /** Statuses that say that there is no such page. */
  pastEnd?: number[];
  /** Turns the step's own request into that for the next page. */
  divert?: (request: HttpRequest) => HttpRequest;
}

export interface Pager {
  /** The loop values for the first page. */
  start(scope: Scope): JsonObject;
  /** Undefined at the end of the list. */
  next(page: Page, outcome: PageOutcome, loop: JsonObject): NextPage | undefined;
}

/** A pinned row or two may come on top of a page's own. */
const LARGER_PAGE = 1.4;

export function otherPageSize(page: Page, rows: number | undefined): ToolError {
  const detail = `${shownAddress(page.url)} has pages of ${rows} rows, which is not the size that the recipe counts on`;
  return new ToolError('recipe_failed', detail);
}

export function compilePager(paging: Paging, charset?: string): Pager {
  if ('cursor' in paging) return cursorPager(paging);
  if ('next' in paging) return linkPager(paging);
  if ('submit' in paging) return formPager(paging, charset);
  return counterPager(paging);
}

function counterPager(paging: CounterPaging): Pager {
  const isLast = paging.until === undefined ? undefined : compileUntil(paging.until);
  const step = paging.step ?? 1;
  const endsByLength = /\.length\s*</.test(paging.until ?? '');
  return {
    start: () => ({ [paging.var]: paging.start }),
    next(page, { isEmpty, isRepeat, read = step }, loop) {
      const after = (count: number): JsonObject => ({ [paging.var]: Number(loop[paging.var]) + count });
      const isOffset = step > 1;
      if (isLast ? isLast(page.json) : isEmpty || isRepeat) {
        const mayBeSmaller = endsByLength && !isEmpty && loop[paging.var] === paging.start;
        return mayBeSmaller ? { isCertain: false, mustBeEmpty: true, loop: after(isOffset ? read : 1) } : undefined;
      }
      if (isOffset && read >= step * LARGER_PAGE) throw otherPageSize(page, read);
      if (isOffset && read < step && !isEmpty) return { isCertain: false, mustBeEmpty: true, loop: after(read) };
      return { isCertain: isLast !== undefined, loop: after(step), beyond: after(2 * step), pastEnd: paging.pastEnd };
    },
  };
}

function cursorPager(paging: CursorPaging): Pager {
  const isLast = paging.until === undefined ? undefined : compileUntil(paging.until);
  const readCursor = compileField(paging.cursor);
  const renderStart = paging.start === undefined ? undefined : compileText(paging.start);
  const isSame = (a: Json, b?: Json): boolean => JSON.stringify(a) === JSON.stringify(b);
  return {
    start: (scope) => (renderStart ? { [paging.var]: renderStart(scope) } : {}),
    next(page, outcome, loop) {
      if (isLast?.(page.json)) return undefined;
      const cursor = readCursor({ page }) ?? null;
      if (cursor === null || cursor === false || cursor === '') {
        if (!isLast) return undefined;
        throw new ToolError('recipe_failed', `${shownAddress(page.url)} says that there is more, but gives no cursor`);
      }
      // Some search engines end a list with an empty page that keeps its cursor.
      if (!isLast && outcome.isEmpty && isSame(cursor, loop[paging.var])) return undefined;
      return { isCertain: isLast !== undefined, loop: { [paging.var]: cursor } };
    },
  };
}

/** Undefined at the end of a numbered list. Without numbers the reader alone finds the control. */
function numberedControl(
  field: Field,
  { numbered }: ControlPaging,
  page: Page,
  loop: JsonObject,
): { control?: Element; loop?: JsonObject } | undefined {
  if (!numbered) return {};
  const [onward] = onwardControls(readerOf(field), page, numbered, loop.number as number | undefined);
  return onward && { control: onward.control, loop: { number: onward.number! } };
}

function linkPager(paging: LinkPaging): Pager {
  return {
    start: () => ({}),
    next(page, outcome, loop) {
      // Some sites link on from every full page, and answer a page past the end with the last one again.
      if (outcome.isRepeat) return undefined;
      const onward = numberedControl(paging.next, paging, page, loop);
      const address = onward && nextAddress(paging, page, onward.control);
      if (address === undefined) return undefined;
      const url = parseAddress(address, page.url);
      if ([page.url, page.requestedUrl].map(withoutFragment).includes(withoutFragment(url.href))) return undefined;
      return {
        isCertain: true,
        loop: onward!.loop,
        divert: (own) => ({ method: 'GET', url, headers: headersFor(url, own, false) }),
      };
    },
  };
}

function formPager(paging: FormPaging, charset?: string): Pager {
  return {
    start: () => ({}),
    next(page, _outcome, loop) {
      const onward = numberedControl(paging.submit, paging, page, loop);
      const submission = onward && formSubmission(paging, page, onward.control);
      if (!submission) return undefined;
      const { method } = submission;
      const url = parseAddress(submission.url, page.url);
      const fields = encodeForm(submission.fields, charset);
      if (method === 'GET') url.search = fields;
      return {
        isCertain: true,
        loop: onward.loop,
        divert(own) {
          const headers = headersFor(url, own, false);
          if (method === 'GET') return { method, url, headers };
          return { method, url, headers: { ...headers, 'content-type': FORM_TYPE }, body: fields };
        },
      };
    },
  };
}
