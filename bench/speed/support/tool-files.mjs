export const NUMBER = [{ op: 'number' }];

/** A read tool with one text input, `query`. Its output is that of the last step, and `numbers` are not texts. */
export function definitionOf(site, strategy, steps, { example, numbers = [] }) {
  const { fields, op, rows } = steps.at(-1);
  const types = Object.keys(fields).map((name) => [name, { type: numbers.includes(name) ? 'number' : 'string' }]);
  const row = { type: 'object', properties: Object.fromEntries(types) };
  return {
    title: 'Look up stock',
    summary: 'Finds what the shop has that fits a query.',
    authority: 'read',
    site,
    origins: [site],
    inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
    outputSchema: op === 'select' && rows === undefined ? row : { type: 'array', items: row },
    recipe: { strategy, steps },
    examples: [{ query: example }],
  };
}

export function pathsOf(...names) {
  return Object.fromEntries(names.map((name) => [name, `$.${name}`]));
}
