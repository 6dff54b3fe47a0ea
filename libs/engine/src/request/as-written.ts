import {
  encodeForm,
  escapeTemplate,
  joinQuery,
  percentDecoded,
  type Template,
  type WrittenPair,
  decodeForm,
  splitQuery,
  type HttpStep,
  type Parameters,
} from '#recipes';

const PLACEHOLDER = /(\{\{[^{}]*\}\})/;
const CHARACTER = /%[c-f][\da-f](?:%[89ab][\da-f])+|%[\da-f]{2}|./gis;
/** Signs that a site may tell from their encoded form. */
const SEPARATOR = /[,:|/=@!$()~]/;

/** A parameter of an address, and what a recipe sends in its place: undefined for the same, null for nothing. */
export interface Parameter {
  name: string;
  value: string;
  pair?: WrittenPair;
  template: Template | null | undefined;
}

/**
 * A template that was made of a decoded text, with the bytes that `written` has around its placeholders. `encode`
 * spells a piece that is not there.
 */
export function asWritten(
  template: Template,
  written: string,
  decode: (text: string) => string = percentDecoded,
  encode: (text: string) => string = (text) => text,
): Template {
  let text = '';
  const offsets: number[] = [];
  for (const { 0: character, index } of written.matchAll(CHARACTER)) {
    text += decode(character);
    while (offsets.length < text.length) offsets.push(index);
  }
  let end = 0;
  const respell = (piece: string, at: number, { length }: string[]): string => {
    if (at % 2 === 1 || piece === '') return piece;
    const start = at === 0 ? 0 : at === length - 1 ? text.length - piece.length : text.indexOf(piece, end + 1);
    if (start < 0 || !text.startsWith(piece, start)) return encode(piece);
    end = start + piece.length;
    return escapeTemplate(written.slice(offsets[start], offsets[end]));
  };
  return template.split(PLACEHOLDER).map(respell).join('');
}

function pairOf({ name, value, pair, template }: Parameter, charset?: string): WrittenPair {
  if (pair && template === undefined) return { ...pair, text: escapeTemplate(pair.text) };
  const encode = (text: string): string => encodeForm([['', text]], charset).slice(1);
  const decode = (text: string): string => (text === '+' ? ' ' : percentDecoded(text));
  const [ownName = encode(name), ...rest] = pair?.text.split('=') ?? [];
  const filled = asWritten(template ?? escapeTemplate(value), rest.join('='), decode, encode);
  return { separator: pair?.separator ?? '&', text: `${escapeTemplate(ownName)}=${filled}` };
}

/** A form's encoding would change a sign that separates parameters, or the pieces of a value around a placeholder. */
function needsOwnBytes(parameter: Parameter): boolean {
  const { pair, template } = parameter;
  if (!pair) return false;
  if ((pair.separator + pair.text).includes(';')) return true;
  const around = template?.includes('{{') ? pairOf(parameter).text.replace(/^[^=]*=|\{\{[^{}]*\}\}/g, '') : '';
  return SEPARATOR.test(around);
}

/** The start of a query that must be sent as the site wrote it, and the number of parameters that this takes. */
export function writtenQuery(parameters: Parameter[], charset?: string): { text: Template; count: number } {
  let count = parameters.findLastIndex(needsOwnBytes) + 1;
  while (count > 0 && parameters[count]?.pair && parameters[count]!.template === undefined) count++;
  const kept = parameters.slice(0, count).filter(({ template }) => template !== null);
  return { text: kept.length > 0 ? `?${joinQuery(kept.map((each) => pairOf(each, charset)))}` : '', count };
}

/** A step's query parameters, with those that its `url` spells out. */
export function parametersSent({ url, query }: Pick<HttpStep, 'url' | 'query'>): Parameters {
  const pairs = splitQuery(/\?([^#]*)/.exec(url)?.[1] ?? '').flatMap(({ text }) => decodeForm(text));
  return { ...Object.fromEntries(pairs), ...query };
}
