// Tools that need no build.

const NUMBER = { type: 'number' };
const TEXT = { type: 'string' };

function toolFile(droplet, name, origin, tool) {
  const about = { title: name, summary: `The ${name} of the fault script.`, site: origin, origins: [origin] };
  return { format: 1, droplet, name, tool: { ...about, authority: 'read', ...tool } };
}

const listOf = (properties) => ({ type: 'array', items: { type: 'object', properties } });
const inputOf = (name) => ({ type: 'object', properties: { [name]: TEXT }, required: [name] });
const pathsOf = (properties) => Object.fromEntries(Object.keys(properties).map((field) => [field, `$.${field}`]));

export function itemsTool(origin, droplet) {
  const properties = { id: NUMBER, price: NUMBER };
  const steps = [
    { op: 'http', url: '{{site}}/items' },
    { op: 'map', path: '$.items[*]', fields: pathsOf(properties) },
  ];
  return toolFile(droplet, 'items', origin, {
    inputSchema: { type: 'object' },
    outputSchema: listOf(properties),
    recipe: { strategy: 'http_replay', steps },
    examples: [{}],
  });
}

export function messageTool(origin) {
  const steps = [{ op: 'http', method: 'POST', url: '{{site}}/messages', json: { text: '{{input.text}}' } }];
  return toolFile('writes', 'message', origin, {
    authority: 'write',
    inputSchema: inputOf('text'),
    outputSchema: { type: 'object' },
    recipe: { strategy: 'http_replay', steps },
    examples: [{ text: 'Hello' }],
  });
}

/** The demo shop's orders, page by page from its API. */
export function ordersTool(origin) {
  const properties = { id: TEXT, customer: TEXT, placed: TEXT, status: TEXT, total: NUMBER };
  const query = { status: '{{input.status}}', page: '{{loop.page}}' };
  const paginate = { var: 'page', start: 1, until: '$.meta.hasNextPage == false' };
  const steps = [
    { op: 'http', url: '{{site}}/api/orders', query, paginate },
    { op: 'map', path: '$.orders[*]', fields: pathsOf(properties) },
  ];
  return toolFile('reads', 'orders', origin, {
    inputSchema: inputOf('status'),
    outputSchema: listOf(properties),
    recipe: { strategy: 'http_replay', steps },
    examples: [{ status: 'open' }],
  });
}

/** The demo shop's search, page by page in the browser. */
export function productsTool(origin) {
  const steps = [
    { op: 'goto', url: '{{site}}/products', query: { q: '{{input.query}}' } },
    { op: 'read', paginate: { next: { css: 'a[rel~="next"]' } } },
    { op: 'select', rows: '#products > tbody > tr', fields: { sku: { column: 'SKU' }, name: { column: 'Name' } } },
  ];
  return toolFile('browser', 'products', origin, {
    inputSchema: inputOf('query'),
    outputSchema: listOf({ sku: TEXT, name: TEXT }),
    recipe: { strategy: 'browser_script', steps },
    examples: [{ query: 'fern' }],
  });
}
