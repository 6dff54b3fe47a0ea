import { createHash } from 'node:crypto';

/** What an answer says, whether it is markup or data. */
export interface Wording {
  /** Its texts without their numbers, which may count down or tell the time. */
  phrases: ReadonlySet<string>;
  /** How many texts it has. */
  size: number;
}

/** No notice is longer. */
export const LONGEST_NOTICE_PAGE = 300_000;

const UNSHOWN = /<(script|style)\b[\s\S]*?(?:<\/\1|$)/gi;
const BOUNDARY = /<[^<>]*>|[{}[\],\n]/;

export function textsOf(answer: string): string[] {
  return answer
    .replace(UNSHOWN, '<')
    .split(BOUNDARY)
    .filter((text) => /[\p{L}\p{N}]/u.test(text));
}

export function wordingOf(answer: string): Wording {
  const texts = textsOf(answer);
  const phrases = texts.flatMap((text) => text.match(/\p{L}+/gu)?.join(' ') ?? []);
  return { phrases: new Set(phrases), size: texts.length };
}

export function phrasesBeyond({ phrases }: Wording, other: Wording): string[] {
  return [...phrases].filter((phrase) => !other.phrases.has(phrase));
}

const digestOf = (phrase: string): string => createHash('sha256').update(phrase).digest('hex').slice(0, 10);

/** A page by which a site says "too quickly", as a tool keeps it: its size, and digests of the phrases that tell it. */
export function noticeOf({ size }: Wording, telling: string[]): string {
  return [size, ...telling.map(digestOf)].join(' ');
}

export function showsNotice({ phrases, size }: Wording, notice: string): boolean {
  const [usualSize, ...telling] = notice.split(' ');
  // A list may quote the notice, but is longer.
  if (telling.length === 0 || !(size <= Number(usualSize) * 1.25 + 3)) return false;
  const digests = new Set([...phrases].map(digestOf));
  return telling.every((digest) => digests.has(digest));
}
