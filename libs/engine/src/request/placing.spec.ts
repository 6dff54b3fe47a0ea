import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileUrl } from '#recipes';
import type { Exchange } from '../net/types.js';
import { compileRequest, FORM_TYPE } from '../runtime/steps/http-request.js';
import { place } from './placing.js';
import { addressTemplate, httpStepOf, shapeOf, shapeOfAddress } from './shape.js';

const site = 'https://shop.test';

function generalise(address: string, sent: string) {
  const shape = shapeOfAddress(site + address);
  const { templates } = place([{ placeholder: 'input.x', sent }], shape);
  return addressTemplate(shape, site, (part) => templates.get(part));
}

test.each([
  ['/repo/tools/issues?page=1', 'tools', { url: '{{site}}/repo/{{input.x}}/issues', query: { page: '1' } }],
  ['/item?page=1&id=1', '1', { url: '{{site}}/item', query: { page: '1', id: '{{input.x}}' } }],
  ['/list?x_id=1&inStock=1', '1', { url: '{{site}}/list', query: { x_id: '{{input.x}}', inStock: '1' } }],
  ['/p/@acme/kit', '@acme/kit', { url: '{{site}}/p/{{input.x | path}}' }],
  ['/wiki?id=guides:start', 'guides', { url: '{{site}}/wiki?id={{input.x}}:start' }],
  ['/q?e=up{site="Oslo"}', 'Oslo', { url: '{{site}}/q?e=up{site=%22{{input.x | quoted}}%22}' }],
  ['/reopened?tab=opener', 'open', { url: '{{site}}/reopened', query: { tab: 'opener' } }],
  ['/#/tag/red', 'red', { url: '{{site}}/#/tag/{{input.x}}' }],
])('%s with %s', (address, sent, expected) => {
  expect(generalise(address, sent)).toEqual(expected);
});

test('a generalised address gives the example again, and keeps constants as text', () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(text, fc.oneof(text, fc.constant('{{input.x}}')), (value, constant) => {
      const query = new URLSearchParams({ q: value, view: constant });
      const { url, query: parameters } = generalise(`/?${query}`, value);
      const rendered = compileUrl(url, parameters)({ site, input: { x: value }, session: {}, loop: {}, vars: {} });
      expect([...rendered.searchParams]).toEqual([...query]);
    }),
    { seed: 11, numRuns: 200 },
  );
});

test.each([
  '/stock.cgi?bed=•;a=list;pg=1',
  '/stock.cgi?a=list;all;bed=•;sort=name,-price&note=a%3Bb%20c',
  '/stock?v=2&filter=bed:•,size:3%2C5|new',
  '/stock;bed=•;note=a%3Bb/a%2Fb',
  '/stock/•,a%3Fb%2C',
  '/#/stock;bed=•;note=a%3Bb%25?x=a%26b',
])('%s keeps its bytes around a value, which cannot act as a separator', (address) => {
  const { url, query } = generalise(address.replace('•', 'Pond'), 'Pond');
  const render = (x: string) => compileUrl(url, query)({ site, input: { x }, session: {}, loop: {}, vars: {} }).href;
  expect(render('Pond')).toBe(site + address.replace('•', 'Pond'));
  expect(render('é;a=x&,:|/#')).toBe(site + address.replace('•', '%C3%A9%3Ba%3Dx%26%2C%3A%7C%2F%23'));
});

test('a parameter between semicolons is left out with its own separator', () => {
  const render = compileUrl('{{site}}/stock?bed={{input.bed}};a=list;pg={{loop.page}}');
  expect(render({ site, input: {}, session: {}, loop: { page: 1 }, vars: {} }).search).toBe('?a=list;pg=1');
  expect(render({ site, input: { bed: 'x' }, session: {}, loop: {}, vars: {} }).search).toBe('?bed=x;a=list');
});

test("JSON under a form's type is sent as it was, and a query string inside it carries any input", async () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 8 });
  const isCarried = fc.asyncProperty(fc.constantFrom('fern', 'red & blue'), text, async (sent, x) => {
    const requestBody = JSON.stringify({ requests: [{ params: `query=${encodeURIComponent(sent)}&page=0` }] });
    const requestHeaders = { 'content-type': FORM_TYPE };
    const shape = shapeOf({ method: 'POST', url: site, requestHeaders, requestBody } as unknown as Exchange)!;
    const { templates } = place([{ placeholder: 'input.x', sent }], shape);
    const step = httpStepOf(shape, site, (part) => templates.get(part));
    const { headers, body } = await compileRequest(step)({ site, input: { x }, session: {}, loop: {}, vars: {} });
    expect(headers).toEqual(requestHeaders);
    const { params } = JSON.parse(body!).requests[0];
    expect(Object.fromEntries(new URLSearchParams(params))).toEqual({ query: x, page: '0' });
  });
  await fc.assert(isCarried, { seed: 12 });
});
