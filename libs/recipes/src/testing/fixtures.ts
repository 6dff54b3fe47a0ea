import { compileField, type Field, type Json, Page, placesOf, type Scope, ToolError } from '../index.js';

export const QUICK = { seed: 20_240_229, numRuns: 300 };
export const SITE = 'https://shop.example';

export function scope(values: Partial<Scope> = {}): Scope {
  return { site: SITE, input: {}, session: {}, loop: {}, vars: {}, ...values };
}

export function pageOf(content: Json, url = `${SITE}/list/`): Page {
  return new Page({ url, text: typeof content === 'string' ? content : JSON.stringify(content) });
}

export function readPage(content: Json, field: Field): Json | undefined {
  return compileField(field)({ page: pageOf(content) });
}

export function readRows(html: string, rows: string, field: Field, run = false): (Json | undefined)[] {
  return placesOf({ op: 'select', rows, run }, pageOf(html)).map(compileField(field));
}

/** "code: message" of the ToolError that the action throws. */
export function failureOf(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    if (error instanceof ToolError) return `${error.code}: ${error.message}`;
    throw error;
  }
  return 'no failure';
}
