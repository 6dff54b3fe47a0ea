/** Whether a template anywhere in `value` reads from one of these scopes, such as `input`. */
export function refersTo(value: unknown, ...scopes: string[]): boolean {
  return new RegExp(`\\{\\{\\s*(${scopes.join('|')})\\b`).test(JSON.stringify(value));
}
