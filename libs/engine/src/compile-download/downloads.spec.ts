import { buffer } from 'node:stream/consumers';
import { deflateRawSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Download, FILE_RESULT, type Row } from '#recipes';
import { plainName, statedName } from '../net/bodies/file-names.js';
import { expectFailure, replay, Reply, startEngine, startSite, toolAt } from '../runtime/testing/site.js';
import { bytesOf, digest, saved } from './testing/files.js';

describe('a download', () => {
  async function call(route: Parameters<typeof startSite>[0][string], download: Download = {}) {
    const site = await startSite({ '*': route });
    // As digests, since `toEqual` takes seconds over a large buffer.
    const kept: string[] = [];
    const recipe = replay({ op: 'http', url: '{{site}}/get', download });
    const engine = startEngine({ limits: { fileBytes: 1_000_000, rereadMs: 1 } });
    const files = async (_: object, bytes: AsyncIterable<Buffer>) => `/${kept.push(digest(await buffer(bytes)))}`;
    const { result } = await engine
      .load(toolAt(site, recipe, { outputSchema: FILE_RESULT }))
      .call({}, { ...site.access, files });
    return { ...(result as Row), kept };
  }

  it.each([
    ['a.pdf', bytesOf('a'), 'application/pdf'],
    ['empty.txt', '', 'text/plain'],
    ['latin.csv', Buffer.from('\xe9;\xe8\r\n', 'latin1'), 'text/csv'],
    ['page.html', '<!doctype html><p>Hello', 'text/html'],
    ['mislabelled.pdf', bytesOf('b'), 'text/html'],
  ])('gives %s to the byte', async (name, body, mediaType) => {
    const file = await call(() => saved(name, body, mediaType));
    expect(file).toEqual({
      name,
      mediaType,
      size: body.length,
      sha256: digest(body),
      url: '/1',
      kept: [digest(body)],
    });
  });

  it('undoes the compression of the transfer, and not that of an archive', async () => {
    const packed = gzipSync(bytesOf('a'));
    const get = (name: string) => call(() => saved(name, packed, 'application/x', { 'content-encoding': 'gzip' }));
    expect(await get('a.tar')).toMatchObject({ sha256: digest(bytesOf('a')) });
    const raw = () => saved('a.tar', deflateRawSync(bytesOf('a')), 'application/x', { 'content-encoding': 'deflate' });
    expect(await call(raw)).toMatchObject({ sha256: digest(bytesOf('a')) });
    expect(await get('a.tar.gz')).toMatchObject({ sha256: digest(packed) });
  });

  it.each([
    ['a sign-in page', () => '<form><input type=password></form>', 'signed_out'],
    ["one under a file's headers", () => saved('a.pdf', '<html><input type="password">'), 'signed_out'],
    ['an error page', () => '<h1>Oops</h1>', 'recipe_failed'],
    ["one under a file's headers", () => saved('a.pdf', '\ufeff <!DOCTYPE html>Oops'), 'recipe_failed'],
    ['an error in JSON', () => ({ error: 'gone' }), 'recipe_failed'],
    ["one under a file's headers", () => saved('a.zip', '{"error":"gone"}'), 'recipe_failed'],
    ['a part', () => new Reply(206, bytesOf('a')), 'site_unavailable'],
    ["a plain message under a file's headers", () => saved('a.pdf', 'The report failed.'), 'recipe_failed'],
    ['too much', () => saved('a.pdf', bytesOf('a', 1_000_001)), 'limit_exceeded'],
  ])('is never %s', (_, route, code) => expectFailure(call(route), code));

  it.each([{ 'content-length': 800_000 }, {}])('asks again for a body that breaks off, with %j', async (headers) => {
    let tries = 0;
    const file = await call((_, response) => {
      if (tries++ > 0) return saved('a.pdf');
      response.writeHead(200, headers).write(bytesOf('half', 300_000), () => response.destroy());
    });
    expect(file.kept).toEqual([digest(bytesOf('a.pdf'))]);
  });

  it('notices a break where only the connection ends the body', async () => {
    let tries = 0;
    const file = await call((_, { socket }) => {
      const head = 'HTTP/1.0 200 OK\r\nContent-Type: application/pdf\r\n\r\n';
      socket!.end(Buffer.concat([Buffer.from(head), bytesOf('a', tries++ === 0 ? 100 : 900)]));
    });
    expect(file.kept).toEqual([digest(bytesOf('a', 900))]);
  });

  it('has a name that is never a path', () => {
    expect(statedName(`attachment; filename="a"; filename*=UTF-8''%C3%BC%2520.pdf`)).toBe('ü%20.pdf');
    expect(statedName(Buffer.from('attachment; filename="ü.pdf"').toString('latin1'))).toBe('ü.pdf');
    const pieces = fc.oneof(fc.constantFrom('..', '/', '\\', '\n', '\u202e', ' ', '名'.repeat(90)), fc.string());
    const isPlain = (parts: string[]) => {
      const name = plainName(parts.join(''));
      return /^[^./\\\n\u202e][^/\\\n\u202e]*$/.test(name) && Buffer.byteLength(name) <= 240;
    };
    fc.assert(fc.property(fc.array(pieces), isPlain), { seed: 1 });
  });
});
