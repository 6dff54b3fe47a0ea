import type { Fault } from '#client';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

export const STRATEGY_NAMES = {
  official_api: 'Official API',
  http_replay: 'Site’s own requests',
  html_fetch: 'Page’s HTML',
  browser_script: 'Browser',
};

export function strategyName(strategy: string | undefined): string {
  if (strategy === 'chain') return 'Chain';
  return STRATEGY_NAMES[strategy as keyof typeof STRATEGY_NAMES] ?? '';
}

export function duration(ms: number | undefined): string {
  if (ms === undefined) return '–';
  if (ms < 10) return `${Number(ms.toFixed(1))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function fromNow(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  if (unit && size) return relative.format(Math.trunc(seconds / size), unit);
  return seconds > 1 ? relative.format(Math.round(seconds), 'second') : 'just now';
}

/** `list_orders` and `listOrders` as "List orders". */
export function inWords(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_.-]+/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

/** Any value as the text of a cell. */
export function asText(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function asJson(value: unknown): string {
  return JSON.stringify(value, null, 2) ?? '';
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : (faultOf(error)?.detail ?? String(error));
}

/** A refusal of the API, or a failure that it has stored. */
export function faultOf(error: unknown): Fault | undefined {
  return isRecord(error) && typeof error.detail === 'string' ? (error as unknown as Fault) : undefined;
}

/** With a capital, unless it begins with an address, a path or a name from a program. */
export function asSentence(text: string): string {
  return text.replace(/^\p{Ll}(?=[\p{Ll}'’]*(?:[,:]? |$))/u, (first) => first.toUpperCase());
}

export function valuesInWords(values: object): string {
  return Object.entries(values)
    .map(([name, value]) => `${name} “${asText(value)}”`)
    .join(', ');
}

/** A reason with the rows and inputs that it quotes as JSON put in words. One that is cut off or nested stays as it is. */
export function withRowsInWords(reason: string): string {
  return reason
    .replace(/\bfor \{\},? /gi, '')
    .replace(/(?<![:[,])\{"(?:[^"\\]|\\.)*"(?:"(?:[^"\\]|\\.)*"|[^{}"])*\}/g, (json) => {
      try {
        return `(${valuesInWords(JSON.parse(json) as object)})`;
      } catch {
        return json;
      }
    });
}

/** An address as people type it, without its scheme too. */
export function addressOf(text: string): string {
  const address = text.trim();
  if (/^[a-z][\w+.-]*:\/\//i.test(address)) return address;
  return `${/^(localhost|[\d.]+)([:/]|$)/.test(address) ? 'http' : 'https'}://${address}`;
}
