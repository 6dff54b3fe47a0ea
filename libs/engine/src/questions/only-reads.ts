import { ONLY_READS, type ClosedQuestion } from './types.js';

/** The purpose of a link that every row has, or that takes a list's input elsewhere. */
export const ABOUT_ROWS = 'is about rows of a list, and may open them or act on them';

export interface HeldRequest {
  method: string;
  url: string;
  /** The names of its fields. Their values may be secret. */
  fields: string[];
}

/**
 * Asks whether a request that was held back only reads. `purpose` is in the compiler's words, and `shown` in the page's.
 * `scope` names the control, where the answer must not count for all that is sent to the address.
 */
export function onlyReadsQuestion(
  { method, url, fields }: HeldRequest,
  purpose: string,
  shown: string,
  scope = '',
): ClosedQuestion {
  const { origin, pathname } = new URL(url);
  return {
    key: `request/${method} ${origin}${pathname} ${scope}`.trim(),
    kind: 'request',
    text: `The page sends a ${method} request that ${purpose}. Nothing shows that it only reads, so it was not sent. Does it only read?`,
    evidence: `${shown}\n${method} ${origin}${pathname}\nFields: ${fields.join(', ').slice(0, 300) || 'none'}`,
    options: [{ id: ONLY_READS, label: 'It only reads and changes nothing: send it, for every page of the list' }],
    isForCaller: true,
  };
}
