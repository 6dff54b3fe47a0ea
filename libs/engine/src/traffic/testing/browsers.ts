export interface CopiedRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

interface Style {
  program?: string;
  quote(text: string): string;
  between: string;
  dataOption: string;
  /** What the form cannot carry. */
  loses?: RegExp;
}

const hex = (char: string, digits: number) => char.charCodeAt(0).toString(16).padStart(digits, '0');
const COMMON: Record<string, string> = { '\\': '\\\\', "'": "\\'", '\n': '\\n', '\r': '\\r' };

function bashQuote(special: RegExp, escape: (char: string) => string) {
  return (text: string) => {
    const units = text.split('');
    if (!units.some((char) => char === "'" || special.test(char))) return `'${text}'`;
    return `$'${units.map((char) => COMMON[char] ?? (special.test(char) ? escape(char) : char)).join('')}'`;
  };
}

function caretQuote(quoteFor: (text: string) => string) {
  return (text: string) => {
    const escaped = text
      .replace(/[\\"]/g, '\\$&')
      .replace(/[^\w\s:=+~'/.,?;()*`-]/g, '^$&')
      .replace(/%(\w)/g, '%^$1')
      .replaceAll('\n', '^\n\n');
    return quoteFor(text) + escaped + quoteFor(text);
  };
}

const DOUBLED: Record<string, string> = { '"': '""', '%': '"%"', '\\': '\\\\', '\n': '"^\n\n"' };
const fourDigits = (char: string) => `\\u${hex(char, 4)}`;
const twoOrFourDigits = (char: string) =>
  char === '!' ? '\\041' : char <= '\xff' ? `\\x${hex(char, 2)}` : fourDigits(char);

export const STYLES = {
  'Chrome, bash': { quote: bashQuote(/[\p{Cc}!]/u, fourDigits), between: ' \\\n  ', dataOption: '--data-raw' },
  // Two such characters in a row can also be the bytes of one.
  'Firefox, bash': {
    quote: bashQuote(/[^ -~]/, twoOrFourDigits),
    between: ' ',
    dataOption: '--data-raw',
    loses: /[\xc2-\xf4][\x80-\xbf]/,
  },
  Safari: { quote: bashQuote(/[^ -~]|!/, fourDigits), between: ' \\\n', dataOption: '--data-binary', loses: /^@/ },
  'double quotes': {
    quote: (text) => `"${text.replace(/[$`"\\]/g, '\\$&')}"`,
    between: ' \\\n  ',
    dataOption: '--data-raw',
    loses: /\r/,
  },
  'Chrome, cmd': { quote: caretQuote(() => '^"'), between: ' ^\n  ', dataOption: '--data-raw', loses: /\r/ },
  'Firefox, cmd': {
    program: 'curl.exe',
    quote: caretQuote(() => '^"'),
    between: ' ^\n  ',
    dataOption: '--data-raw',
    loses: /\r/,
  },
  'older Chrome, cmd': {
    quote: caretQuote((text) => (text.includes('\n') ? '^"' : '"')),
    between: ' ^\n  ',
    dataOption: '--data-raw',
    loses: /\r/,
  },
  'oldest cmd': {
    quote: (text) => `"${text.replace(/["%\\\n]/g, (char) => DOUBLED[char]!)}"`,
    between: ' ',
    dataOption: '--data-raw',
    loses: /\r|\^|\n\n|\\/,
  },
} satisfies Record<string, Style>;

/** What "Copy as cURL" gives for a request. */
export function copyAsCurl({ method, url, headers, body }: CopiedRequest, style: Style): string {
  return [
    `${style.program ?? 'curl'} ${style.quote(url).replace(/[[\]{}]/g, '\\$&')}`,
    ...(method === (body ? 'POST' : 'GET') ? [] : [`-X ${style.quote(method)}`]),
    ...Object.entries(headers).map(([name, value]) => `-H ${style.quote(`${name}: ${value}`)}`),
    ...(body ? [`${style.dataOption} ${style.quote(body)}`] : []),
    '--compressed',
  ].join(style.between);
}

export function canCarry({ headers, body = '' }: CopiedRequest, { loses }: Style): boolean {
  return ![body, ...Object.values(headers)].some((text) => loses?.test(text));
}
