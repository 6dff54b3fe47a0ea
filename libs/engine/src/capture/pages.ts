import { Page } from '#recipes';
import type { Exchange } from '../net/types.js';
import type { Moment } from './types.js';

const pages = new WeakMap<Moment | Exchange, Page>();

/** The rendered page of a moment, or the response of an exchange; parsed once however often it is asked for. */
export function pageOf(source: Moment | Exchange): Page {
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
export function responsesOf(moments: Moment[]): Page[] {
  return moments
    .flatMap(({ exchanges }) => exchanges)
    .filter((each) => each.kind === 'data' && isAnswered(each))
    .map(pageOf);
}
