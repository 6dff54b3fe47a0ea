import type { ColumnOptions } from 'typeorm';

/** JSON kept as text, because `jsonb` reorders keys and rejects `\u0000`. */
export function jsonText(options: ColumnOptions = {}): ColumnOptions {
  return {
    type: 'text',
    transformer: {
      to: (value: unknown) => (value === undefined || value === null ? value : JSON.stringify(value)),
      from: (text: string | null): unknown => (text === null ? null : JSON.parse(text)),
    },
    ...options,
  };
}

/** Postgres answers a malformed id with an error, where a caller expects "not found". */
export function isUuid(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(text);
}
