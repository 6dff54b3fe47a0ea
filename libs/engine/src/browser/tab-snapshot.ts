import type { Page as LivePage } from 'playwright-core';
import { Page } from '#recipes';
import { withoutFragment } from '../net/addresses.js';
import type { Traffic } from './waiting/traffic.js';

/** The page with this rendered markup. JSON and error pages are given as they were served, and not as Chromium shows them. */
export async function snapshotOf(live: LivePage, { document }: Traffic, markup: string): Promise<Page> {
  const { exchange, requestedUrl } = document ?? {};
  const isErrorPage = live.url().startsWith('chrome-error:');
  const url = isErrorPage && exchange ? exchange.url : live.url();
  const cookies = url.startsWith('http') ? await live.context().cookies(url) : [];
  const isJson = exchange?.responseHeaders['content-type']?.includes('json');
  return new Page({
    url,
    // After a script has changed the address, the document's request is not what led to it.
    requestedUrl: withoutFragment(url) === exchange?.url ? requestedUrl : url,
    text: exchange && (isJson || isErrorPage) ? exchange.body : markup,
    status: exchange?.status ?? 200,
    headers: exchange?.responseHeaders,
    cookies: () => Object.fromEntries(cookies.map(({ name, value }) => [name, value])),
  });
}
