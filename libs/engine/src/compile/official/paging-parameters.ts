import { isCursorName, isOffsetName, isPageName, isSizeName } from '../../lexicon/parameters.js';
import type { Operation, Parameter } from './operation.js';

/** The query parameters by which an operation is paged. */
export type PagingParameters = Partial<Record<'page' | 'offset' | 'cursor' | 'size', Parameter>>;

const USUAL_SIZE = 100;
const LARGEST_SIZE = 200;

export function pagingParameters({ parameters }: Operation): PagingParameters {
  const named = (isNamed: (name: string) => boolean): Parameter | undefined =>
    parameters.find(({ name, place }) => place === 'query' && isNamed(name));
  return {
    page: named(isPageName),
    offset: named(isOffsetName),
    cursor: named(isCursorName),
    size: named(isSizeName),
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
