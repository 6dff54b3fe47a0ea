import { type Json, type JsonObject, percentDecoded, selectAll, textOf } from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Study } from '../probe/study.js';
import { targetOf } from '../runtime/steps/link.js';
import { asText, unique } from '../values/text.js';

const FOR_EACH_INPUT = 4;

/** What the links that are made like the file's have in the place of a value. */
function peersOf(example: string, address: string, { approach }: Study): string[] {
  const [before, after, more] = address.split(encodeURI(example));
  return approach.map(pageOf).flatMap((page) =>
    selectAll('a[href]', page.html).flatMap((link) => {
      const href = targetOf(link, page)?.href ?? '';
      const isAlike = after !== undefined && more === undefined && href.startsWith(before!) && href.endsWith(after);
      if (isAlike) return percentDecoded(href.slice(before!.length, href.length - after.length));
      // A file's name may stand in the caption alone.
      return /.\.\w{2,4}$/.test(example) && /.\.[a-z]\w{1,3}$/i.test(textOf(link)) ? textOf(link) : [];
    }),
  );
}

/** The example with one value at a time replaced by another that the site may know. */
export function trialsOf(study: Study, address = ''): JsonObject[] {
  const { inputs } = study.task;
  return Object.entries(inputs).flatMap(([name, example]) => {
    const text = asText(example);
    const shown = study.bindings.flatMap(({ input, alternatives }) => (input === name ? alternatives : []));
    const beside = /^[1-9]\d*$/.test(text) ? [1, -1, 2].map((step) => String(Number(text) + step)) : [];
    const typed = (value: string): Json[] =>
      typeof example === 'string' ? [value] : typeof example === 'number' && /^\d+$/.test(value) ? [Number(value)] : [];
    const others = unique([...peersOf(text, address, study), ...shown, ...beside]).filter(
      (each) => each && each !== text,
    );
    return others
      .flatMap(typed)
      .slice(0, FOR_EACH_INPUT)
      .map((value) => ({ ...inputs, [name]: value }));
  });
}
