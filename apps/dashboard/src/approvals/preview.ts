import { asJson, asText, isRecord } from '../format.js';

/** Spells out the characters by which a text could read as another, or not show at all, to whoever approves it. */
export function unmasked(text: string): string {
  return text.replace(/[\p{Bidi_Control}\u200b\u2060\ufeff\u{e0000}-\u{e007f}]|(?![\t\n\r])\p{Cc}/gu, (mark) => {
    const code = mark.codePointAt(0)!.toString(16).padStart(4, '0');
    return code.length > 4 ? `\\u{${code}}` : `\\u${code}`;
  });
}

function requestText({ method, url, headers, body }: Record<string, unknown>): string {
  return [
    `${asText(method)} ${asText(url)}`,
    ...Object.entries(isRecord(headers) ? headers : {}).map(([name, value]) => `${name}: ${asText(value)}`),
    ...(body === undefined ? [] : ['', typeof body === 'string' ? body : asJson(body)]),
  ].join('\n');
}

/** A site's write as the HTTP requests that it is. A module's preview has a shape of its own. */
export function previewText(preview: unknown): { request: string; notes: string[] } {
  if (!isRecord(preview)) return { request: 'The preview cannot be read: the vault’s key has changed.', notes: [] };
  const { notes, steps, ...request } = preview;
  const requests = [...(Array.isArray(steps) ? steps.filter(isRecord) : []), request];
  return {
    request: unmasked(request.url === undefined ? asJson(request) : requests.map(requestText).join('\n\nand then\n\n')),
    notes: Array.isArray(notes) ? notes.map((note) => unmasked(asText(note))) : [],
  };
}
