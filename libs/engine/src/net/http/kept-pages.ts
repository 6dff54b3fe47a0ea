import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { HttpRequest } from '../redirects.js';
import type { Revalidation } from '../types.js';

export interface Answer {
  status: number;
  headers: Record<string, string>;
  text: string;
}

interface Kept {
  answer: Answer;
  /** How often in a row the site has said that it is unchanged. */
  confirmations: number;
  /** The page has changed while its validator stayed the same. */
  isUnreliable: boolean;
}

const MAX_BYTES = 32_000_000;
/** Then the page is fetched whole, which shows whether the site's word holds. */
const MAX_CONFIRMATIONS = 9;

function conditionOf({ etag, 'last-modified': modified, date }: Answer['headers']): Record<string, string> | undefined {
  if (etag) return { 'if-none-match': etag };
  // A page may change twice within the second that its date names.
  return modified && Date.parse(date ?? '') > Date.parse(modified) ? { 'if-modified-since': modified } : undefined;
}

/** The pages of watches, so that a site can answer 304. Each page of a list is asked about by itself. */
export class KeptPages {
  private readonly pages = new LRUCache<string, Kept>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ answer }) => 2 * answer.text.length + 2000,
  });

  /** Gives what `send` is answered, with the kept page in place of a 304. */
  async revalidate(
    request: HttpRequest,
    { owner, asked }: Revalidation,
    send: (request: HttpRequest) => Promise<Answer>,
  ): Promise<Answer> {
    if (request.method !== 'GET') return send(request);
    const key = createHash('sha256')
      .update(JSON.stringify([owner, request]))
      .digest('base64');
    const kept = this.pages.get(key);
    const isTrusted = kept && !kept.isUnreliable && kept.confirmations < MAX_CONFIRMATIONS && !asked.has(key);
    asked.add(key);
    const condition = isTrusted ? conditionOf(kept.answer.headers) : undefined;
    const answer = await send({ ...request, headers: { ...request.headers, ...condition } });
    if (kept && condition && answer.status === 304) {
      kept.confirmations++;
      return kept.answer;
    }
    const validator = answer.status === 200 && conditionOf(answer.headers);
    const hasSameValidator = kept && JSON.stringify(validator) === JSON.stringify(conditionOf(kept.answer.headers));
    const isUnreliable = kept?.isUnreliable === true || (hasSameValidator === true && kept.answer.text !== answer.text);
    if (validator) this.pages.set(key, { answer, confirmations: 0, isUnreliable });
    else this.pages.delete(key);
    return answer;
  }
}
