// Catalogs of more tools. Each size has an API of its own in this process, on a database of its own.
import 'reflect-metadata';
import { ok, strictEqual } from 'node:assert';
import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { DataSource } from 'typeorm';
import { request } from 'undici';
import { Catalog } from '#services/catalog/catalog';
import { CompiledDroplets } from '#services/tools/compiled-droplets';
import { Config } from '#services/config/config';
import { ToolStates } from '#services/heals/tool-states';
import { createApi } from '../../../dist/apps/api/src/create-api.js';
import { listTool } from './calls.mjs';
import { connectMcp } from '../support/mcp-connection.mjs';

const TOOLS = 300;
const TOOLS_PER_DROPLET = 10;
const CALLED = 'droplet_site-0_list_0';

/** By SQL, since thousands of imports would take minutes. */
const COPY_TOOL = `
  WITH copies AS (
    SELECT 'site-' || n / $2 AS droplet, 'droplet_site-' || n / $2 || '_list_' || n AS name
    FROM generate_series(1, $1::int - 1) AS n
  ), new_droplets AS (
    INSERT INTO droplets (id, enabled) SELECT DISTINCT droplet, true FROM copies ON CONFLICT DO NOTHING
  ), new_tools AS (
    INSERT INTO tools (name, droplet_id, version) SELECT name, droplet, 1 FROM copies
  )
  INSERT INTO versions (id, tool_name, number, definition, reason)
  SELECT gen_random_uuid(), name, 1, definition, reason FROM copies, versions`;

async function createDatabase(serverUrl) {
  const name = `growth_${randomUUID().replaceAll('-', '')}`;
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}

async function startApi(origin, size) {
  const config = new Config({
    ...process.env,
    TOOLDROP_DATABASE_URL: await createDatabase(process.env.TOOLDROP_DATABASE_URL),
    // It must not take the stack's schedules and workflows for its own.
    TOOLDROP_TEMPORAL_NAMESPACE: 'unused',
  });
  const app = await createApi(config);
  await app.listen(0, '127.0.0.1');
  const url = await app.getUrl();
  async function send(method, path, body) {
    const headers = { authorization: `Bearer ${config.operatorKey}` };
    const answer = await request(url + path, { method, headers, body: body && JSON.stringify(body) });
    const json = await answer.body.json();
    ok(answer.statusCode < 400, `${method} ${path}: ${json.detail}`);
    return json;
  }
  const tool = listTool(origin, 'json', 'rows', 20);
  const importTool = (droplet, name) => send('POST', '/v1/tools/import', { format: 1, droplet, name, tool });

  await importTool('site-0', 'list_0');
  await app.get(DataSource).query(COPY_TOOL, [size, TOOLS_PER_DROPLET]);
  await app.get(DataSource).query('ANALYZE');
  await Promise.all([app.get(Catalog).refresh(), app.get(ToolStates).refresh()]);
  await send('PATCH', '/v1/settings', { mcp: true });
  const mcp = await connectMcp(url, (await send('POST', '/v1/clients', { name: 'App', grants: ['droplets'] })).key);
  return { app, send, importTool, mcp, size };
}

/** As at the start, when no version is known yet. */
async function loadCatalog({ app, size }) {
  const needs = Reflect.getMetadata('design:paramtypes', CompiledDroplets);
  const source = new CompiledDroplets(...needs.map((each) => app.get(each)));
  strictEqual((await source.load()).length, size / TOOLS_PER_DROPLET);
}

const USES = {
  'Loading the catalog': loadCatalog,
  'GET /v1/tools': async ({ send, size }) => strictEqual((await send('GET', '/v1/tools')).items.length, size),
  "MCP's tools/list": async ({ mcp, size }) => ok((await mcp.ask('tools/list')).tools.length > size),
  find_tool: async ({ mcp, size }) =>
    ok((await mcp.call('find_tool', { query: 'shop stock' })).structuredContent.total >= size),
  'A call over REST': async ({ send }) =>
    strictEqual((await send('POST', `/v1/tools/${CALLED}/run`, { input: { query: 'ferns' } })).result.length, 20),
  'Importing one more tool': ({ importTool }) => importTool(`new-${randomUUID().slice(0, 8)}`, 'list'),
};

export function casesOf({ origin }) {
  const apis = {};
  return Object.entries(USES).map(([what, use]) => ({
    what,
    unit: 'tools',
    size: TOOLS,
    async prepare(size) {
      const api = (apis[size] ??= await startApi(origin, size));
      return () => use(api);
    },
  }));
}
