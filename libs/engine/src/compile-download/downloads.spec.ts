import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Download, FILE_RESULT, type JsonObject, type Row } from '#recipes';
import { plainName, statedName } from '../net/bodies/file-names.js';
import { expectFailure, redirect, replay, Reply, startEngine, startSite, toolAt } from '../runtime/testing/site.js';
import { build, click } from '../stages/testing/building.js';

const bytesOf = (seed: string, size = 400_000) => Buffer.alloc(size, createHash('sha512').update(seed).digest());
const digest = (bytes: Buffer | string) => createHash('sha256').update(bytes).digest('hex');
const saved = (name: string, body: Buffer | string = bytesOf(name), type = 'application/pdf', more = {}) =>
  new Reply(200, body, { 'content-type': type, 'content-disposition': `attachment; filename="${name}"`, ...more });

describe('a download', () => {
  async function call(route: Parameters<typeof startSite>[0][string], download: Download = {}) {
    const site = await startSite({ '*': route });
    const kept: Buffer[] = [];
    const recipe = replay({ op: 'http', url: '{{site}}/get', download });
    const engine = startEngine({ limits: { fileBytes: 1_000_000, rereadMs: 1 } });
    const files = async (_: object, bytes: AsyncIterable<Buffer>) => `/${kept.push(await buffer(bytes))}`;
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
      kept: [Buffer.from(body)],
    });
  });

  it('undoes the compression of the transfer, and not that of an archive', async () => {
    const packed = gzipSync(bytesOf('a'));
    const get = (name: string) => call(() => saved(name, packed, 'application/x', { 'content-encoding': 'gzip' }));
    expect(await get('a.tar')).toMatchObject({ sha256: digest(bytesOf('a')) });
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
    expect(file.kept).toEqual([bytesOf('a.pdf')]);
  });

  it('notices a break where only the connection ends the body', async () => {
    let tries = 0;
    const file = await call((_, { socket }) => {
      const head = 'HTTP/1.0 200 OK\r\nContent-Type: application/pdf\r\n\r\n';
      socket!.end(Buffer.concat([Buffer.from(head), bytesOf('a', tries++ === 0 ? 100 : 900)]));
    });
    expect(file.kept).toEqual([bytesOf('a', 900)]);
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

describe('the build of a download', () => {
  const task = 'Download the drawing of a part.';
  const request = (inputs: JsonObject, name: string) => ({ task, inputs, output: 'file' as const, sample: { name } });
  const expectFile = async (got: Promise<unknown>, name: string) =>
    expect(await got).toMatchObject({ name, sha256: digest(bytesOf(name)) });

  it("follows a record's link, whose address has an id of its own", async () => {
    const files: Record<string, number[]> = { 7: [91], 8: [55], 9: [], 10: [3, 4] };
    const { call, strategy } = await build(
      {
        '/terms.pdf': () => saved('terms.pdf'),
        '/store': ({ query }) => saved(`plan ${query.key}.pdf`),
        '*': ({ path }) => {
          const [, kind, id = '', file] = path.split('/');
          if (kind === 'blobs') return redirect(`/store?key=${file}`);
          const links = files[id]?.map((each) => `<li><a href="/blobs/${id}/${each}">plan ${each}.pdf</a></li>`);
          return links ? `<h1>Part ${id}</h1><ul>${links.join('')}</ul><a href="/terms.pdf">Terms</a>` : new Reply(404);
        },
      },
      { ...request({ id: 7 }, 'plan 91.pdf'), path: '/parts/7' },
    );
    expect(strategy).toBe('html_fetch');
    await expectFile(call({ id: 8 }), 'plan 55.pdf');
    await expectFailure(call({ id: 9 }), 'not_found');
    await expectFailure(call({ id: 10 }), 'invalid_input', /plan 3.pdf, plan 4.pdf/);
  });

  it("takes a file's number for the record's no sooner because the first ones agree", async () => {
    const numberOf = (id: number) => (id < 9 ? id : id - 3);
    const { call } = await build(
      {
        '*': ({ path }) => {
          const [, kind, id] = path.split('/');
          if (kind === 'blobs')
            return Number(id) < 30 ? saved(`plan${'abcdefghij'[Number(id) % 10]}.pdf`) : new Reply(404);
          return Number(id) < 30
            ? `<h1>Part ${id}</h1><a href="/blobs/${numberOf(Number(id))}">Plan</a>`
            : new Reply(404);
        },
      },
      { ...request({ id: 3 }, 'pland.pdf'), path: '/parts/3' },
    );
    await expectFile(call({ id: 14 }), 'planb.pdf');
  });

  it("sends a recorded form with the page's token", async () => {
    let token = 0;
    const { call, strategy } = await build(
      {
        '/': () =>
          `<form method=post action=/make><input type=hidden name=csrf_token value=a1b2c3d4e${++token}><input id=part name=part><button>Get</button></form>`,
        '/make': ({ body }) => {
          const form = new URLSearchParams(body);
          return form.get('csrf_token') === `a1b2c3d4e${token}` ? saved(`${form.get('part')}.pdf`) : new Reply(403);
        },
      },
      {
        ...request({ part: 'axle' }, 'axle.pdf'),
        steps: [{ type: 'change', selectors: [['#part']], value: 'axle' }, click('button')],
      },
    );
    expect(strategy).toBe('http_replay');
    await expectFile(call({ part: 'wheel' }), 'wheel.pdf');
  });

  it('takes what a script saves', async () => {
    const script = `async function save() {
      const href = URL.createObjectURL(await (await fetch('/data' + location.search)).blob());
      Object.assign(document.createElement('a'), { href, download: location.search.slice(6) + '.pdf' }).click();
      URL.revokeObjectURL(href);
    }`;
    const { call, strategy } = await build(
      {
        '/': () => `<button onclick="save()">Download</button><script>${script}</script>`,
        '/data': ({ query }) =>
          /axle|wheel/.test(query.part!)
            ? new Reply(200, bytesOf(`${query.part}.pdf`), { 'content-type': 'application/pdf' })
            : new Reply(404, 'No'),
      },
      { ...request({ part: 'axle' }, 'axle.pdf'), path: '/?part=axle' },
    );
    expect(strategy).toBe('browser_script');
    await expectFile(call({ part: 'wheel' }), 'wheel.pdf');
    await expectFailure(call({ part: 'other' }), 'not_found');
  });
});
