// Does what the manual says, as a reader would: in an empty folder, with `tooldrop` on the path.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startDemoShop, type DemoShop } from '#demo-shop';
import { packageFolder } from '../../apps/cli/src/settings.js';
import { writeScript } from '../../apps/cli/src/testing/scratch.js';
import { stack } from '../support/shared-stack.js';

/** By a text that only that block has. */
const NOT_RUN = {
  'npm run demo': 'demo.test.ts runs the demo, and this is `npm test`.',
  'npm install && npm link': 'It changes the machine. `npm run test:install` installs, and stack.test.ts starts.',
  'tooldrop shop\n': 'It serves on a fixed port until Ctrl-C. The same shop is started here.',
  'docker compose up': 'The tests have no container engine.',
  'export default defineDroplet': 'It is what `droplets new` writes, as modules/store.ts checks.',
};

/** Pages that do not disturb each other, then those that do, each with what it must print. */
const SIDE_BY_SIDE = {
  'build-a-tool': /^droplet_shop_names$/m,
  'tools-that-write': /^droplet_shop_send$.*evidence/ms,
  'sign-in-to-sites': /\bworking\b/,
  'call-from-a-program': /"Thai basil".*Boston fern/s,
  droplets: /Water the ferns.*Notes kept: 1/s,
};
const IN_TURN = {
  'use-from-an-ai-app': /"TOOLDROP_APP_KEY": "tda_/,
  'share-with-a-team': /client\./,
  'keep-tools-working': /droplet_shop_search/,
  'keep-tools-in-git': /search\.json/,
  limits: /127\.0\.0\.1/,
  'deploy-and-operate': /Postgres/,
  'back-up-and-upgrade': /tooldrop\.tar\.gz/,
};

const blocksOf = (page: string) =>
  [...readFileSync(join(packageFolder, page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, kind, code]) => ({
    kind: kind!,
    code: code!,
  }));
type Block = ReturnType<typeof blocksOf>[number];
const isProgram = ({ kind }: Block) => !['json', 'yaml', 'ini', 'csv', 'text'].includes(kind);
const programsOf = (page: string) =>
  blocksOf(page).filter((block) => isProgram(block) && !Object.keys(NOT_RUN).some((mark) => block.code.includes(mark)));
const withoutTimes = (output: string) => output.replaceAll(/[\d.]+ m?s\b/g, 'some time');

let shop: DemoShop;
let root: string;

beforeAll(async () => {
  shop = await startDemoShop();
  root = mkdtempSync(join(tmpdir(), 'tooldrop-test-'));
  for (const folder of ['work', 'node_modules']) mkdirSync(join(root, folder));
  symlinkSync(packageFolder, join(root, 'node_modules/tooldrop'));
  symlinkSync(join(packageFolder, 'node_modules/standardwebhooks'), join(root, 'node_modules/standardwebhooks'));
  writeScript(
    join(root, 'bin/tooldrop'),
    `exec '${process.execPath}' '${packageFolder}/dist/apps/cli/src/main.js' "$@"`,
  );
});

afterAll(async () => {
  await shop?.close();
  rmSync(root, { recursive: true, force: true });
});

/** Gives all that it printed, and fails if any of its commands does. */
async function run({ kind, code }: Block) {
  const here = code.replaceAll('http://127.0.0.1:4750', shop.origin).replaceAll('http://127.0.0.1:4747', stack.url);
  const env = { ...process.env, PATH: `${root}/bin:${process.env.PATH}`, TOOLDROP_HOME: stack.home };
  const options = { cwd: join(root, 'work'), env: { ...env, ...(kind === 'js' && { TOOLDROP_API_KEY: stack.key }) } };
  const args =
    kind === 'js'
      ? ['--input-type=module', '--eval', here]
      : ['-euo', 'pipefail', '-c', `exec 2>&1 </dev/null\n${here}`];
  const { stdout } = await promisify(execFile)(kind === 'js' ? process.execPath : 'bash', args, options).catch(
    (error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    },
  );
  return stdout;
}

async function follow(page: string) {
  let output = '';
  for (const block of programsOf(`docs/${page}.md`)) output += await run(block);
  return output;
}

it('leaves out no block unnoticed', () => {
  const pages = ['README.md', ...readdirSync(join(packageFolder, 'docs')).map((name) => `docs/${name}`)].filter(
    (page) => page.endsWith('.md'),
  );
  const followed = ['tutorial', 'watch-for-changes', ...Object.keys({ ...SIDE_BY_SIDE, ...IN_TURN })];
  expect(new Set(pages.filter((page) => programsOf(page).length > 0))).toEqual(
    new Set(['README.md', ...followed.map((page) => `docs/${page}.md`)]),
  );
  for (const mark of Object.keys(NOT_RUN)) {
    expect(
      pages.flatMap(blocksOf).filter(({ code }) => code.includes(mark)),
      mark,
    ).toHaveLength(1);
  }
});

it("gives the rows that the tutorial shows, and the README's with the same commands", async () => {
  const output = withoutTimes(await follow('tutorial'));
  const shown = blocksOf('docs/tutorial.md').filter(({ kind }) => kind === 'text');
  expect(shown).toHaveLength(2);
  for (const { code } of shown) expect(output).toContain(withoutTimes(code));
  expect(output).toContain('"mcpServers"');

  const joined = (code: string) => code.replaceAll(/\\\n */g, '');
  const commands = programsOf('docs/tutorial.md').map(({ code }) => joined(code));
  const [session, ...others] = programsOf('README.md');
  expect(others).toEqual([]);
  for (const step of joined(session!.code).split(/^\$ /m).slice(1)) {
    const [command, ...lines] = step.split('\n');
    expect(commands).toContain(`${command}\n`);
    expect(output).toContain(withoutTimes(lines.join('\n')));
  }
});

describe('how-tos', () => {
  for (const [page, printed] of Object.entries({ ...SIDE_BY_SIDE, ...IN_TURN })) {
    it(page, { concurrent: page in SIDE_BY_SIDE }, async ({ expect }) => expect(await follow(page)).toMatch(printed));
  }
});

it('makes a watch, and verifies a real event with the snippet', async () => {
  const [commands, snippet, ...others] = programsOf('docs/watch-for-changes.md');
  expect(others).toEqual([]);
  expect(await run(commands!)).toContain('Nothing has changed.');

  let received = {};
  const receiver = createServer(async (request, response) => {
    received = { rawBody: await text(request), request: { headers: request.headers } };
    response.end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void receiver.close());
  await once(receiver, 'listening');
  const webhook = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
  const watch = { tool: 'droplet_shop_search', input: { query: 'fern' }, every: '1h', webhook };
  const { id, secret } = (await stack.api('POST', '/v1/watches', watch)).body;
  await stack.api('POST', `/v1/watches/${id}/test`);
  const given = `const { secret, rawBody, request } = ${JSON.stringify({ secret, ...received })};`;
  expect(await run({ kind: 'js', code: `${given}\n${snippet!.code}console.log(type);` })).toBe('webhook.test\n');
});
