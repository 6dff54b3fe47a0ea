import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { selectAll } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import { attributeIs } from '../../page/selectors.js';

/** A form is sent in the encoding that it names, or else in that of its own page, which the results need not share. */
export function formCharsetOf(moments: Moment[]): string {
  const typing = moments.findLast(({ action }) => action.op === 'fill');
  const name = typing?.control?.name;
  if (!typing || !name) return moments.at(-1)!.charset;
  const [form] = selectAll(`form[accept-charset]:has(${attributeIs('name', name)})`, pageOf(typing).html);
  return form?.attribs['accept-charset']!.split(/[\s,]+/).find(normalizeEncoding) ?? typing.charset;
}
