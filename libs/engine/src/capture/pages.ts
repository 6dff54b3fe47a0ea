import { Page } from '#recipes';
import type { Exchange, Seen } from '../net/types.js';

const pages = new WeakMap<Seen | Exchange, Page>();

/** The rendered page of a moment, or the response of an exchange; parsed once however often it is asked for. */
export function pageOf(source: Seen | Exchange): Page {
  let page = pages.get(source);
  if (!page) {
    page =
      'html' in source
        ? new Page({ url: source.url, text: source.html })
        : new Page({ url: source.url, text: source.body, status: source.status, headers: source.responseHeaders });
    pages.set(source, page);
  }
  return page;
}

export function isAnswered({ status, body }: Exchange): boolean {
  return status >= 200 && status < 300 && body !== '';
}

/** What the pages' scripts have loaded. */
export function responsesOf(moments: Seen[]): Page[] {
  return moments
    .flatMap(({ exchanges }) => exchanges)
    .filter((each) => each.kind === 'data' && isAnswered(each))
    .map(pageOf);
}
