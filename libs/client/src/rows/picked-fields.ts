import { sampleOfTable } from './sample.js';

const AMOUNT = /^[-−(]?(?:[A-Z]{0,2}\p{Sc} ?)?[-−]?(?:0|[1-9][\d,.'’]*|0[.,]\d+)(?: ?[\p{Sc}%])?\)?$/u;
const NAMES_IDENTIFIER = /(^|_)(id|no|nr|number|code|zip|postcode|phone|sku|isbn|ref|reference|version|order)(_|$)/;
const MAX_WORDS = 3;

/** `Unit price (€)` gives `unit_price`, with a number if that is taken. */
export function nameFrom(label: string, fallback: string, taken: string[]): string {
  const plain = label
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2');
  const words = plain.toLowerCase().match(/[a-z][a-z0-9]{0,19}/g) ?? [fallback];
  const stem = words.slice(0, MAX_WORDS).join('_');
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}_${count}`;
  return name;
}

/** Whether a field whose value was picked on a page is best offered as a number. */
export function isAmountField(name: string, text: string): boolean {
  if (!AMOUNT.test(text) || NAMES_IDENTIFIER.test(name)) return false;
  try {
    return sampleOfTable(['value:number'], [[text]]).length > 0;
  } catch {
    return false;
  }
}
