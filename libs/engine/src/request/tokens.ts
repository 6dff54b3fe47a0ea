import { Cookie } from 'tough-cookie';
import { compileField, escapePattern, selectAll, storedTexts, type Page, type Reader, type Template } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import { TOKEN_NAMES } from '../lexicon/credentials.js';
import { containing } from '../lexicon/match.js';
import type { Exchange, Session } from '../net/types.js';
import { attributeIs } from '../page/selectors.js';
import { documentsOf } from '../page/json-documents.js';
import { jsonOf } from '../runtime/json-of.js';
import { leavesOf, pathOf } from '../page/json-leaves.js';
import { isOpaque } from './opaque.js';
import type { Part } from './shape.js';
import { asText } from '../values/text.js';

const SCHEME = /^(Bearer|Token|JWT)\s+/i;
const CLOCK_TOLERANCE_MS = 5 * 60_000;

/** A value that an earlier response handed out. */
export interface Token {
  source: Exchange;
  reader: Reader;
}

export function bareValue({ value }: Part): string {
  return value.replace(SCHEME, '');
}

export function withScheme(part: Part, placeholder: string): Template {
  return `${SCHEME.exec(part.value)?.[0] ?? ''}{{${placeholder}}}`;
}

export function isNamedAsToken({ name, value }: Part): boolean {
  return containing(TOKEN_NAMES).test(name) && value.length >= 8 && /\d|[A-Z].*[a-z]/.test(value);
}

/** The clock's placeholder, if the part is the time at which it was sent. */
export function clockTemplate({ value }: Part, sentAt: number): Template | undefined {
  const readings: [string, number][] = [
    ['seconds', /^\d{10}(\.\d+)?$/.test(value) ? Number(value) * 1000 : NaN],
    ['millis', /^\d{13}$/.test(value) ? Number(value) : NaN],
    ['iso', /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value) ? Date.parse(value) : NaN],
  ];
  const unit = readings.find(([, time]) => Math.abs(time - sentAt) < CLOCK_TOLERANCE_MS)?.[0];
  return unit && `{{now.${unit}}}`;
}

export function sessionTemplate(part: Part, session: Session | undefined): Template | undefined {
  const value = bareValue(part);
  if (!session || value.length < 8) return undefined;
  for (const [name, saved] of storedTexts(session.values)) {
    // Inside JSON lie also a language, a date or the last search, which a request may hold by chance.
    const mayBeMeant = Object.hasOwn(session.values, name) || isOpaque(value) || isNamedAsToken(part);
    if (!mayBeMeant || /[{}|]/.test(name)) continue;
    if (saved === value) return withScheme(part, `session.${name}`);
    if (saved === part.value) return `{{session.${name}}}`;
  }
  return undefined;
}

/** A page hands its frames their tokens in their addresses. */
function frameReaders(page: Page, value: string): Reader[] {
  return selectAll('iframe[src], frame[src]', page.html).flatMap(({ name, attribs: { src = '' } }) => {
    const lead = src.includes(value) && /[?&]?[^/?&]*[/=]$/.exec(src.slice(0, src.indexOf(value)))?.[0];
    if (!lead) return [];
    const pattern = `${escapePattern(lead)}([^/?&#]+)`;
    return { css: name + attributeIs('src', lead, '*='), attribute: 'src', transforms: [{ op: 'pattern', pattern }] };
  });
}

function markupReaders(page: Page, value: string): Reader[] {
  const inAttributes = selectAll('input, meta, body, html, form, [data-csrf], [data-token]', page.html).flatMap(
    (element) => {
      const attribute = Object.keys(element.attribs).find((name) => element.attribs[name] === value);
      if (!attribute) return [];
      const { name } = element.attribs;
      return { css: element.name + (name ? attributeIs('name', name) : `[${attribute}]`), attribute };
    },
  );
  const at = page.text.indexOf(value);
  const lead = /[\w$-]+["']?\s*[:=(,]\s*["']$/.exec(page.text.slice(Math.max(0, at - 60), Math.max(0, at)))?.[0];
  const inScript: Reader[] = lead
    ? [{ css: 'script', transforms: [{ op: 'pattern', pattern: `${escapePattern(lead)}([^"']+)` }] }]
    : [];
  return [...inAttributes, ...inScript, ...frameReaders(page, value)];
}

/** A reader that finds the value in a response's body, headers or cookies. */
export function readerOfValue(exchange: Exchange, value: string): Reader | undefined {
  const page = pageOf(exchange);
  const inJson = documentsOf(page).flatMap(({ json, embedded }) =>
    leavesOf(json).flatMap((leaf) =>
      asText(leaf.value) === value ? { path: pathOf(leaf.keys), ...(embedded && { embedded }) } : [],
    ),
  );
  const inMarkup = jsonOf(page) === undefined ? markupReaders(page, value) : [];
  const inHeaders = Object.entries(exchange.responseHeaders).flatMap(([header, text]) =>
    text === value ? { header } : [],
  );
  const found = [...inJson, ...inMarkup, ...inHeaders].find(
    (reader) => asText(compileField(reader)({ page })) === value,
  );
  if (found) return found;
  const cookies = (exchange.responseHeaders['set-cookie'] ?? '')
    .split('\n')
    .flatMap((line) => Cookie.parse(line) ?? []);
  const cookie = cookies.find((each) => [value, encodeURIComponent(value)].includes(each.value))?.key;
  return cookie ? { cookie } : undefined;
}

/** The latest of the earlier responses that handed the value out. */
export function traceToken(value: string, earlier: Exchange[]): Token | undefined {
  for (const source of earlier.filter(isAnswered).reverse()) {
    const reader = readerOfValue(source, value);
    if (reader) return { source, reader };
  }
  return undefined;
}
