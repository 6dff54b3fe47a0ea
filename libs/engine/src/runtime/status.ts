import { type Json, type Page, selectAll, textOf, ToolError } from '#recipes';
import { jsonOf } from './json-of.js';
import { shownAddress } from '../net/addresses.js';
import { askedPause, isOutage } from '../net/pacing/retry.js';
import { Denial } from './denial.js';
import { excerpt, LooksSignedOut, SiteRefusal } from './failures.js';
import type { Frame } from './frame.js';

const DAY_SECONDS = 24 * 3600;

/** Throws for any status but 2xx. `asksForInput`: this is a first page, and the call's input shaped its request. */
export function checkStatus(page: Page, frame: Frame, asksForInput: boolean): void {
  const { status } = page;
  if (status >= 200 && status < 300) return;
  const detail = `${shownAddress(page.url)} answered ${status}`;
  if (isOutage(status)) {
    const retryAfter = page.headers['retry-after'];
    const askedMs = askedPause(retryAfter) ?? 0;
    throw new ToolError(
      'site_unavailable',
      retryAfter ? `${detail} (Retry-After: ${excerpt(retryAfter, 40)})` : detail,
      { retryAfter: askedMs > 0 ? Math.min(Math.ceil(askedMs / 1000), DAY_SECONDS) : undefined },
    );
  }
  if (status === 401) throw new ToolError('signed_out', detail);
  if (status === 403) {
    const [denied, options] = [`${detail}, access denied`, { cause: new Denial(asksForInput && frame.isTopLevel) }];
    throw frame.run.options.session
      ? new LooksSignedOut('signed_out', denied, options)
      : new ToolError('recipe_failed', denied, options);
  }
  if (asksForInput && frame.isTopLevel) {
    if (status === 404 || status === 410) throw new SiteRefusal('not_found', detail);
    if (status === 400 || status === 422) {
      const message = siteMessage(page);
      throw new SiteRefusal('invalid_input', message ? `${detail}: ${message}` : detail);
    }
  }
  throw new ToolError('recipe_failed', detail);
}

/** GraphQL reports failure with status 200, often beside partial data. */
export function checkGraphqlErrors(page: Page): void {
  if (!page.text.includes('"errors"')) return;
  for (const answer of [jsonOf(page)].flat()) {
    const errors = member(answer, 'errors');
    if (!Array.isArray(errors) || errors.length === 0) continue;
    const isSignedOut = member(member(errors[0], 'extensions'), 'code') === 'UNAUTHENTICATED';
    const detail = `${shownAddress(page.url)} answered with errors: ${excerpt(messageIn(errors) ?? 'no message')}`;
    throw new ToolError(isSignedOut ? 'signed_out' : 'recipe_failed', detail);
  }
}

function siteMessage(page: Page): string {
  const json = jsonOf(page);
  if (json !== undefined) return excerpt(messageIn(json) ?? page.text);
  const isMarkup = page.text.trimStart().startsWith('<');
  return excerpt(isMarkup ? textOf(selectAll('main', page.html)[0] ?? selectAll('body', page.html)) : page.text);
}

function messageIn(value: Json | undefined): string | undefined {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return messageIn(value[0]);
  if (typeof value !== 'object' || value === null) return undefined;
  return messageIn(value.message ?? value.detail ?? value.error ?? value.errors);
}

function member(value: Json | undefined, name: string): Json | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? value[name] : undefined;
}
