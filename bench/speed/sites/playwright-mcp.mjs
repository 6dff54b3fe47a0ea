// Playwright MCP, driven as an agent that makes no mistake would drive it.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { chromiumProgram } from '../../../dist/apps/cli/src/programs/chromium.js';
import { obtainProgram } from '../../../dist/apps/cli/src/programs/obtain.js';
import { cacheOf } from '../../../dist/apps/cli/src/settings.js';
import { textOf } from './over-mcp.mjs';

const VERSION = '0.0.86';
/** Without the snapshot that it would write to a file after every action, and the code that it would quote. */
const LEAN = ['--snapshot-mode=none', '--codegen=none'];

/** Two ways to a next page in as many calls. A click waits half a second for the page to settle. */
export const WAYS = { clicks: 'clicking each next link', addresses: "going to each next link's address" };

/** It brings a Playwright of its own, so it lives in the cache and not among the project's dependencies. */
async function install(say) {
  const folder = join(cacheOf(process.env), `playwright-mcp-${VERSION}`);
  if (!existsSync(folder)) {
    say(`installing @playwright/mcp ${VERSION} into ${folder}`);
    mkdirSync(dirname(folder), { recursive: true });
    const partial = mkdtempSync(`${folder}-`);
    try {
      const flags = ['--prefix', partial, '--ignore-scripts', '--no-audit', '--no-fund'];
      await promisify(execFile)('npm', ['install', ...flags, `@playwright/mcp@${VERSION}`], { cwd: partial });
      renameSync(partial, folder);
    } finally {
      rmSync(partial, { recursive: true, force: true });
    }
  }
  return join(folder, 'node_modules/@playwright/mcp/cli.js');
}

/** The steps of one task, which keeps all the text that they give. */
function pageOn(client, way) {
  const texts = [];
  async function call(name, values = {}) {
    const answer = await client.callTool({ name, arguments: values });
    if (answer.isError) throw new Error(`Playwright MCP's ${name}: ${textOf(answer)}`);
    texts.push(textOf(answer));
    return texts.at(-1);
  }
  const navigate = (url) => call('browser_navigate', { url });
  const snapshot = () => call('browser_snapshot');

  async function readPages(first, linkName) {
    const nextLink = new RegExp(`link "${linkName}".*\\[ref=(\\w+)\\].*\\n\\s*- /url: "?([^"\\s]+)`);
    await navigate(first);
    for (;;) {
      const shown = await snapshot();
      const [, target, href] = (linkName && nextLink.exec(shown)) || [];
      if (!target) return;
      await (way === 'clicks' ? call('browser_click', { target }) : navigate(new URL(href, first).href));
    }
  }
  return { texts, call, navigate, snapshot, readPages };
}

/** On the Chromium that toolDrop uses, which stays open with its cache between tasks. */
export async function startPlaywrightMcp({ say }) {
  const chromium = await obtainProgram(chromiumProgram(), { env: process.env, report: say });
  const flags = ['--headless', '--isolated', '--no-sandbox', `--executable-path=${chromium}`, ...LEAN];
  const args = [await install(say), ...flags];
  const cwd = mkdtempSync(join(tmpdir(), 'tooldrop-playwright-'));
  const client = new Client({ name: 'benchmark', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd }));
  return {
    async session(browse, way) {
      const page = pageOn(client, way);
      await browse(page);
      return { text: page.texts.join(''), calls: page.texts.length };
    },
    rest: () => pageOn(client).navigate('about:blank'),
    async close() {
      await client.close();
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
