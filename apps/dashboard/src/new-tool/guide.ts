import type { FileKind } from '#client';
import { isRecord } from '../format.js';

/** A file that shows the way through the site. One without a value is an earlier build's, which the API has kept. */
export interface Guide {
  kind: FileKind;
  label: string;
  value?: Record<string, unknown> | string;
}

export const GUIDE_NAMES = { recording: 'Recording', har: 'HAR file', curl: 'cURL command' };

const COPY_AS_CURL = 'In the Network panel, right-click the request and choose Copy > Copy as cURL (bash).';
const SAVE_AS_JSON = 'In Chrome’s Recorder, choose Export > JSON.';

/** What is easily saved in place of the right file. */
const MISTAKES: [RegExp, string][] = [
  [/^$/, 'is empty.'],
  [/^(PK\p{Cc}|\p{Cc}\ufffd)/u, 'is compressed. Unpack it, and choose the file inside.'],
  [/^(\$session\s*=|Invoke-(WebRequest|RestMethod)\b)/i, `is a PowerShell command. ${COPY_AS_CURL}`],
  [/^(await\s+)?fetch\s*\(/, `is a fetch() call. ${COPY_AS_CURL}`],
  [/^(import|const)\b[^]{0,200}puppeteer/, `is a Puppeteer script. ${SAVE_AS_JSON}`],
  [/^</, 'is a saved page, which does not show the way there. Save a HAR file from the Network panel.'],
];

/** Tells by its contents what a dropped or pasted text is, or else what is wrong with it. */
export function readGuide(given: string, label: string): Guide {
  const text = given.trim();
  const refuse = (why: string): never => {
    throw new Error(`${label} ${why}`);
  };
  if (/^([$%>❯]\s*)?curl(\.exe)?\s/.test(text)) return { kind: 'curl', label, value: text };
  const [, mistake] = MISTAKES.find(([start]) => start.test(text)) ?? [];
  if (mistake) refuse(mistake);
  if (!/^[[{]/.test(text)) refuse('is not a Chrome Recorder export (JSON), a HAR file or a cURL command.');

  const value = parsed(text, refuse);
  if (isRecord(value) && 'log' in value) {
    const entries = isRecord(value.log) ? value.log.entries : undefined;
    if (!Array.isArray(entries)) refuse('has no list of requests (log.entries). Export the HAR file again.');
    else if (entries.length === 0) refuse('has no requests. Open the Network panel, do the task, and then export.');
    return { kind: 'har', label, value };
  }
  if (!isRecord(value) || !('steps' in value))
    return refuse('is JSON, but has neither the “steps” of a recording nor the “log” of a HAR file.');
  if (!Array.isArray(value.steps) || value.steps.length === 0) refuse(`has no steps. Record the task. ${SAVE_AS_JSON}`);
  return { kind: 'recording', label, value };
}

/** The parser's own message differs by browser, and may quote a secret. */
function parsed(text: string, refuse: (why: string) => never): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    const isCut = !/[}\]]$/.test(text) || /end of (JSON|data)|EOF/i.test(message) || Number(position) >= text.length;
    if (isCut) return refuse('is cut off before its end. Export it again, and let the download finish.');
    const line = position ? text.slice(0, Number(position)).split('\n').length : /line (\d+)/.exec(message)?.[1];
    return refuse(`is not valid JSON${line ? `: it breaks on line ${line}` : ''}. Export it again.`);
  }
}

function recordsIn(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

/** A request's query may hold a key, and holds the example's inputs. */
function withoutQuery(address: unknown): string | undefined {
  return typeof address === 'string' && URL.canParse(address) ? address.replace(/[?#].*/s, '') : undefined;
}

/** Where the task that a file shows starts. */
export function startOf({ kind, value }: Guide): string | undefined {
  if (typeof value === 'string') {
    const [own, page] = [
      /(?<!(?:referer|origin): *)(https?:\/\/[^\s'"^]+)[\s'"^]/i,
      /referer: *(https?:[^\s'"^]+)/i,
    ].map((pattern) => withoutQuery(pattern.exec(value)?.[1]));
    return own && page && new URL(own).origin === new URL(page).origin ? page : own;
  }
  if (kind === 'har') {
    const entries = recordsIn(isRecord(value?.log) && value.log.entries);
    const { request } = entries.find(({ _resourceType }) => _resourceType === 'document') ?? entries[0] ?? {};
    return withoutQuery(isRecord(request) && request.url);
  }
  const addresses = recordsIn(value?.steps).flatMap(({ type, url }) => (type === 'navigate' ? String(url) : []));
  // A recording often begins on the browser's own new-tab page.
  return addresses.find((url) => /^https?:/i.test(url));
}
