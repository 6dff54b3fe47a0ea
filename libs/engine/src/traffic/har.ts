import { z } from 'zod';
import { encodeForm, messageOf, parseJson, percentDecoded } from '#recipes';
import { decodeText, isText } from '../net/bodies/charset.js';
import { boundaryOf } from '../net/bodies/uploads.js';
import { checkCount, checkSize, LIMITS, refusal, webAddress, type Entry } from './entry.js';
import { headerRecord, requestHead, type Header } from './headers.js';
import { kindOf } from './kind.js';
import { encodeMultipart, isMultipart } from './multipart.js';

/** Firefox cuts a longer response here. */
const FIREFOX_BODY_LIMIT = 1024 * 1024;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

const text = z.string().nullish();
const value = z
  .union([z.string(), z.number(), z.boolean()])
  .nullish()
  .transform((given) => String(given ?? ''));
const list = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
/** Exporters differ in these, and a file can do without them. */
const [hint, flag] = [text.catch(undefined), z.boolean().nullish().catch(undefined)];
const pair = z.object({ name: z.string(), value });
const harEntry = z.object({
  startedDateTime: text,
  _resourceType: text,
  request: z.object({
    method: z
      .string()
      .trim()
      .regex(/^[a-z-]+$/i, 'it is not an HTTP method'),
    url: z.string(),
    headers: list(pair),
    cookies: list(pair.extend({ domain: hint, path: hint, sameSite: hint, httpOnly: flag, secure: flag })),
    postData: z
      .object({ mimeType: text, text, encoding: text, params: list(pair.extend({ fileName: text })) })
      .nullish(),
  }),
  response: z
    .object({
      status: z.coerce.number().nullish(),
      headers: list(pair),
      cookies: list(pair.extend({ path: text, domain: text, expires: value })),
      redirectURL: text,
      content: z.object({ mimeType: text, text, encoding: text, size: z.coerce.number().nullish() }).nullish(),
    })
    .nullish(),
});
const archive = z.object({ log: z.object({ entries: z.custom<unknown[]>(Array.isArray) }) });

type HarEntry = z.output<typeof harEntry>;
type Request = Pick<Entry, 'method' | 'url' | 'requestHeaders' | 'requestBody'>;
type Answer = Pick<Entry, 'status' | 'responseHeaders' | 'body'>;

function parsed(har: unknown): unknown {
  if (typeof har !== 'string') return har;
  checkSize('har', har.length, LIMITS.harCharacters);
  if (/^\s*curl\b/i.test(har)) throw refusal('har', 'it is a cURL command; give it as curl');
  try {
    return parseJson(har);
  } catch (error) {
    throw refusal('har', `it is not a HAR file, or only part of one (${messageOf(error)})`);
  }
}

function entriesOf(har: unknown): HarEntry[] {
  const entries = archive.safeParse(parsed(har)).data?.log.entries;
  if (!entries) throw refusal('har', 'it has no log.entries; export a HAR from the Network panel of the browser');
  if (entries.length === 0) throw refusal('har', 'it has no requests; open the Network panel before loading the page');
  checkCount('har', entries.length);
  let size = 0;
  return entries.map((entry, index) => {
    const { data, error } = harEntry.safeParse(entry);
    if (!data) {
      const [issue] = error.issues;
      throw refusal(
        [`har.log.entries[${index}]`, ...(issue?.path ?? [])].join('.'),
        issue?.message ?? 'it is not valid',
      );
    }
    checkSize('har', (size += charactersIn(data)), LIMITS.harCharacters);
    return data;
  });
}

/** Only for what the schema has let through, whose depth is fixed. */
function charactersIn(part: unknown): number {
  if (typeof part === 'string') return part.length;
  return part && typeof part === 'object'
    ? Object.values(part).reduce<number>((sum, each) => sum + charactersIn(each), 0)
    : 0;
}

function headersOf(pairs: z.output<typeof pair>[]): Header[] {
  return pairs.map(({ name, value }) => [name, value]);
}

function requestOf({ method, headers, cookies, postData }: HarEntry['request'], url: URL): Request {
  const request: Request = { method: method.toUpperCase(), ...requestHead(url, headersOf(headers)) };
  const sent = request.requestHeaders;
  if (!sent.cookie && cookies.length > 0) sent.cookie = cookies.map(({ name, value }) => `${name}=${value}`).join('; ');
  if (!postData || (!postData.text && postData.params.length === 0)) return request;

  const type = sent['content-type'] || postData.mimeType || undefined;
  if (type) sent['content-type'] = type;
  if (postData.text) {
    request.requestBody = decoded(postData.text, postData.encoding, type);
  } else if (isMultipart(type)) {
    const parts = postData.params.map(({ name, value, fileName }) => ({
      name,
      value,
      fileName: fileName ?? undefined,
    }));
    ({ type: sent['content-type'], body: request.requestBody } = encodeMultipart(parts, boundaryOf(type)));
  } else {
    sent['content-type'] ??= 'application/x-www-form-urlencoded';
    request.requestBody = formOf(headersOf(postData.params));
  }
  return request;
}

/** Chrome leaves parameters as they were sent, and others decode them. */
function formOf(params: Header[]): string {
  const pieces = params.flat();
  const isEncoded =
    pieces.every((piece) => !/[^\w.*~+%!'()-]/.test(piece)) && pieces.some((piece) => percentDecoded(piece) !== piece);
  return isEncoded ? params.map((param) => param.join('=')).join('&') : encodeForm(params);
}

function decoded(content: string, encoding: string | null | undefined, type: string | undefined): string {
  // Some tools decode the text and leave the label.
  const isBase64 = encoding?.toLowerCase() === 'base64' && !/[^\w+/=\s-]/.test(content);
  return isBase64 ? decodeText(Buffer.from(content, 'base64'), type) : content.replace(/^\ufeff/, '');
}

function answerOf(
  response: HarEntry['response'],
  isWanted: (responseHeaders: Record<string, string>) => boolean,
): Answer {
  const status = response?.status ?? 0;
  if (!response || status < 100) return { status: 0, responseHeaders: {}, body: '' };
  const { content, cookies, redirectURL } = response;
  const responseHeaders = headerRecord(headersOf(response.headers));
  if (content?.mimeType && content.mimeType !== 'x-unknown') responseHeaders['content-type'] ??= content.mimeType;
  if (redirectURL) responseHeaders.location ??= redirectURL;
  if (cookies.length > 0) {
    responseHeaders['set-cookie'] ??= cookies
      .map(({ name, value, path, domain, expires }) => {
        const end = Date.parse(expires) >= 0 && `Expires=${new Date(expires).toUTCString()}`;
        return [`${name}=${value}`, path && `Path=${path}`, domain && `Domain=${domain}`, end]
          .filter(Boolean)
          .join('; ');
      })
      .join('\n');
  }
  const type = responseHeaders['content-type'];
  if (REDIRECTS.has(status) || !isText(type) || !isWanted(responseHeaders))
    return { status, responseHeaders, body: '' };

  const saved = content?.text ?? '';
  const isEmpty = status === 204 || responseHeaders['content-length'] === '0';
  const isCut =
    (content?.size ?? 0) > FIREFOX_BODY_LIMIT && [saved.length, Buffer.byteLength(saved)].includes(FIREFOX_BODY_LIMIT);
  // A body that the browser did not keep must not pass for an empty list.
  if (isCut || (saved === '' && status < 400 && !isEmpty)) return { status: 0, responseHeaders, body: '' };
  // With "Not Modified" comes the cached body, which is what the page saw.
  return { status: status === 304 ? 200 : status, responseHeaders, body: decoded(saved, content?.encoding, type) };
}

function linkRedirects(entries: Entry[]): void {
  const awaited = new Map<string, string>();
  for (const entry of entries) {
    const from = entry.method === 'OPTIONS' ? undefined : awaited.get(entry.url);
    if (from) {
      entry.redirectedFrom = from;
      awaited.delete(entry.url);
    }
    const { location } = entry.responseHeaders;
    const target = REDIRECTS.has(entry.status) && location ? webAddress(location, entry.url) : undefined;
    if (target) awaited.set(target.href, entry.url);
  }
}

/** The web requests of a HAR, given as JSON or as its text, in the order in which they were sent. */
export function readHar(har: unknown): Entry[] {
  let sentAt = 0;
  const entries = entriesOf(har).flatMap(({ startedDateTime, _resourceType, request, response }): Entry[] => {
    const url = webAddress(request.url);
    if (!url) return [];
    sentAt = Date.parse(startedDateTime ?? '') || sentAt;
    const sent = requestOf(request, url);
    const kindGiven = (responseHeaders: Record<string, string>): Entry['kind'] =>
      kindOf({ ...sent, responseHeaders }, _resourceType ?? undefined);
    const answer = answerOf(response, (headers) => kindGiven(headers) !== 'asset');
    const sentCookies = request.cookies.filter(({ domain, path }) => domain || path);
    const scopes = sentCookies.length > 0 && { sentCookies };
    return [{ kind: kindGiven(answer.responseHeaders), ...sent, sentAt, ...answer, ...scopes }];
  });
  entries.sort((a, b) => a.sentAt - b.sentAt);
  linkRedirects(entries);
  return entries;
}
