import type { Operation, Parameter } from './operation.js';

/** The query parameters by which an operation is paged. */
export type PagingParameters = Partial<Record<'page' | 'offset' | 'cursor' | 'size', Parameter>>;

const NAMES = {
  page: /^(p|pg|paged?|page(no|num|number|index))$/,
  offset: /^(page)?(offset|skip|start|startat|startindex)$/,
  cursor: /^(page)?(cursor|next|after|marker)$|^(next|page|nextpage|continuation)token$|^startingafter$/,
  size: /^(page)?(limit|size)$|^(per(page)?|count|top|take|rows|max(results|items)?)$/,
};
const USUAL_SIZE = 100;
const LARGEST_SIZE = 200;

export function pagingParameters({ parameters }: Operation): PagingParameters {
  const named = (pattern: RegExp): Parameter | undefined =>
    parameters.find(({ name, place }) => place === 'query' && pattern.test(name.toLowerCase().replace(/[^a-z]/g, '')));
  return {
    page: named(NAMES.page),
    offset: named(NAMES.offset),
    cursor: named(NAMES.cursor),
    size: named(NAMES.size),
  };
}

/** The values that ask for the first page, as long as the description allows. */
export function firstPageValues(operation: Operation): [Parameter, string][] {
  const { page, offset, size } = pagingParameters(operation);
  const values: [Parameter, string][] = [];
  if (page) values.push([page, page.preset === '0' || (!page.preset && page.minimum === 0) ? '0' : '1']);
  else if (offset?.isNumber) values.push([offset, offset.preset === '1' ? '1' : '0']);
  if (size) values.push([size, size.choices.at(-1) ?? String(Math.min(size.maximum ?? USUAL_SIZE, LARGEST_SIZE))]);
  return values;
}
