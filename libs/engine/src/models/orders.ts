import { containing } from '../lexicon/match.js';
import { ORDERS_TO_MODELS } from '../lexicon/orders.js';
import type { Posed } from './ballot.js';

const SIGNS = [
  containing(ORDERS_TO_MODELS),
  // What chat templates mark turns with. A server reads these as such even inside quotes.
  /<\|[^<>\s]{1,40}\|>|<\/?(think|s|start_of_turn|end_of_turn)>|\[\/?(INST|SYSTEM_PROMPT)\]/,
];

/** Catches the plain ways in which a page talks to a model. A false alarm costs only a question to the caller. */
export function givesOrders({ evidence, options }: Posed): boolean {
  const texts = [evidence, ...options.map(({ label }) => label)].map((text) =>
    text.normalize('NFKC').replace(/\p{Cf}/gu, ''),
  );
  return texts.some((text) => SIGNS.some((sign) => sign.test(text)));
}
