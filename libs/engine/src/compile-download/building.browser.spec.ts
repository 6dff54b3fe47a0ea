import { describe, expect, it } from 'vitest';
import type { JsonObject } from '#recipes';
import { expectFailure, redirect, Reply } from '../runtime/testing/site.js';
import { build, click } from '../stages/testing/building.js';
import { bytesOf, digest, saved } from './testing/files.js';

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
