import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sharedEngine } from '../runtime/testing/site.js';
import { fileIn } from '../spec/file-inputs.js';
import { captureTask, compileCapture, validateDraft } from '../stages/stages.js';
import { WriteTool } from '../write/write-tool.js';

const bytes = Buffer.alloc(300_001, createHash('sha512').update('seed').digest());
const file = { name: 'Zoë "B".zip', mediaType: 'application/zip', size: bytes.length, sha256: 'digest' };

/** Builds on a page, sends the file, and gives the one request that arrived. */
async function upload(page: string, steps?: object[]) {
  const arrived: { url: string; type: string; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'GET')
      return response.writeHead(200, { 'content-type': 'text/html;charset=utf-8' }).end(page);
    arrived.push({ url: request.url!, type: request.headers['content-type']!, body: await buffer(request) });
    response.writeHead(201, { 'content-type': 'application/json' }).end('{"success":true}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const access = { network: { privateOrigins: [url] }, signal: new AbortController().signal };
  const context = { ...access, engine: sharedEngine(), report: () => undefined };
  const inputs = { file: { name: 'example.pdf', base64: btoa('%PDF-1.4 \xff example') } };
  const request = { url, task: 'Upload a file.', authority: 'write' as const, inputs, recording: steps && { steps } };
  const draft = await compileCapture(request, await captureTask(request, context), [], context);
  const verdict = await validateDraft(request, draft, context);
  if (!verdict.passed) throw new Error(verdict.explanation);
  expect(arrived).toEqual([]);
  const tool = new WriteTool(verdict.tool, context.engine);
  expect(tool.preview({ file }).files).toEqual([{ input: 'file', ...file }]);
  await tool.send({ file }, { ...access, openFile: async () => () => [bytes] });
  expect(arrived).toHaveLength(1);
  return { ...arrived[0]!, strategy: verdict.tool.recipe.strategy };
}

const scripted = (sending: string) =>
  `<h1>Your files</h1><div><input type=file hidden><button onclick="const [file] = document.querySelector('input').files; ${sending}">Upload</button></div>`;

describe('an upload', () => {
  it("that a script sends with the file's size arrives to the byte", async () => {
    const sending = `const body = new FormData(); body.set('size', file.size); body.set('doc', file); fetch('/docs', { method: 'POST', body })`;
    const { body, type } = await upload(scripted(sending), [{ type: 'click', selectors: [['button']] }]);
    const form = await new Response(body, { headers: { 'content-type': type } }).formData();
    const doc = form.get('doc') as File;
    expect([form.get('size'), doc.name, doc.type]).toEqual([String(file.size), file.name, file.mediaType]);
    expect(bytes.equals(Buffer.from(await doc.arrayBuffer()))).toBe(true);
  });

  it('may be the whole body, and then needs no browser', async () => {
    const sent = await upload(
      scripted(`fetch('/docs?name=' + encodeURIComponent(file.name), { method: 'PUT', body: file })`),
    );
    expect(sent).toMatchObject({ strategy: 'http_replay', type: file.mediaType });
    expect(new URL(sent.url, 'http://site').searchParams.get('name')).toBe(file.name);
    expect(bytes.equals(sent.body)).toBe(true);
  });

  it.each([
    [{ name: '../a.txt', base64: '' }, /name/],
    [{ name: 'a.txt', base64: 'data:,a' }, /not valid base64/],
    [{ name: 'a.txt', mediaType: 'a\r\nb', base64: '' }, /mediaType/],
  ])('refuses %j', (given, cause) => expect(() => fileIn(given, 'file')).toThrow(cause));
});
