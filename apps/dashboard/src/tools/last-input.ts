import { recall, remember } from '../api/memory.js';

/** The texts of a form's fields, by their names. */
export type Typed = Record<string, string>;

export function lastTyped(tool: string): Typed | undefined {
  return recall<Typed>(`input of ${tool}`);
}

/** Without a form, it is forgotten. */
export function keepTyped(tool: string, form: FormData | undefined): void {
  remember(`input of ${tool}`, form && Object.fromEntries([...form].filter(([, value]) => typeof value === 'string')));
}
