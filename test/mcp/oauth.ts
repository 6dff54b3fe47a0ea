import { hash } from 'node:crypto';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { expectProblem } from '../fixtures/api.js';
import { readEverything } from '../fixtures/leaks.js';
import { toolNames } from '../fixtures/mcp.js';
import { connectByOAuth } from '../fixtures/oauth.js';
import { startSite } from '#engine/runtime/testing/site';
import type { Answer, TestStack } from '../support/stack.js';

/** Nothing is sent there: the tests read the address that a browser would go to. */
const CALLBACK = 'https://app.example/callback';
const VERIFIER = 'v'.repeat(43);
const HELLO = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
const REFUSED = { status: 400, body: { error: 'invalid_grant' } };

export function oauth(stackOf: () => TestStack): void {
  const api: TestStack['api'] = (...request) => stackOf().api(...request);
  const post = (endpoint: string, form: Record<string, string>) =>
    api('POST', `/oauth/${endpoint}`, String(new URLSearchParams(form)), {
      key: null,
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
    });
  const register = (uri = CALLBACK) => api('POST', '/oauth/register', { redirect_uris: [uri] }, { key: null });
  const statusAtMcp = async (key: string) => {
    const headers = { accept: 'application/json, text/event-stream' };
    return (await api('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'initialize', params: HELLO }, { key, headers }))
      .status;
  };
  const visit = async (address: string) => (await fetch(address, { redirect: 'manual' })).headers.get('location')!;
  const requestOf = (client_id: string, more = {}) => {
    const challenge = { code_challenge: hash('sha256', VERIFIER, 'base64url'), code_challenge_method: 'S256' };
    const query = { client_id, response_type: 'code', state: 'mine', ...challenge, ...more };
    return `${stackOf().url}/oauth/authorize?${new URLSearchParams(query)}`;
  };
  const ask = (client_id: string, more = {}) => visit(requestOf(client_id, more));
  const decide = (page: string, decision = 'approve', key?: string) =>
    api('POST', `/v1/oauth-requests/${page.split('/').at(-1)}`, { decision }, { key });
  const queryOf = (address: string) => Object.fromEntries(new URL(address).searchParams);
  const codeFor = async (client_id: string) => queryOf((await decide(await ask(client_id))).body.redirectUrl).code!;
  const redeem = (client_id: string, code: string, more = {}) =>
    post('token', { grant_type: 'authorization_code', client_id, code, code_verifier: VERIFIER, ...more });
  const refresh = (client_id: string, { refresh_token }: Answer['body']) =>
    post('token', { grant_type: 'refresh_token', client_id, refresh_token });
  const newestApp = async () => (await api('GET', '/v1/clients')).body.items.at(-1).id;
  const newClient = async (): Promise<string> => (await register()).body.client_id;

  it("connects the SDK's client, whose token opens MCP alone, and which renews it by itself", async () => {
    const approve = async (address: string) => (await decide(await visit(address))).body.redirectUrl;
    const { client, kept } = await connectByOAuth(stackOf().url, CALLBACK, approve);
    const { access_token, refresh_token } = kept.tokens;
    expect(await toolNames(client)).toContain('find_tool');
    expectProblem(await api('GET', '/v1/tools', undefined, { key: access_token }), 401, 'unauthorized', /\/mcp alone/);
    const elsewhere = {
      method: 'POST',
      headers: { authorization: `Bearer ${access_token}`, 'x-forwarded-proto': 'https' },
    };
    expect((await fetch(`${stackOf().url}/mcp`, elsewhere)).status).toBe(401);
    expect(await statusAtMcp(refresh_token)).toBe(401);
    const placesOf = await readEverything(stackOf());
    expect([access_token, refresh_token].flatMap((secret) => placesOf(secret))).toEqual([]);

    await post('revoke', { client_id: kept.client.client_id, token: access_token });
    expect(await statusAtMcp(access_token)).toBe(401);
    expect(await toolNames(client)).toContain('find_tool');
    expect(kept.tokens.refresh_token).not.toBe(refresh_token);
  });

  it('gives tokens for a code once, to its own client, verifier, address and resource', async () => {
    const id = await newClient();
    const code = await codeFor(id);
    expect(await redeem(await newClient(), code)).toMatchObject(REFUSED);
    expect(await redeem(id, code, { code_verifier: 'w'.repeat(43) })).toMatchObject(REFUSED);
    expect(await redeem(id, code, { redirect_uri: `${CALLBACK}2` })).toMatchObject(REFUSED);
    expect((await redeem(id, code, { resource: 'https://other.example/mcp' })).body.error).toBe('invalid_target');
    const { body } = await redeem(id, code);
    expect([body.scope, await statusAtMcp(body.access_token)]).toEqual(['droplets', 200]);
    expect(await redeem(id, code)).toMatchObject(REFUSED);
    expect(await statusAtMcp(body.access_token)).toBe(401);
  });

  it('signs out an app whose refresh token was copied, takes it up again, and revokes one that leaves', async () => {
    const id = await newClient();
    const first = (await redeem(id, await codeFor(id))).body;
    const app = await newestApp();
    const raced = await Promise.all([refresh(id, first), refresh(id, first)]);
    const second = raced.find(({ status }) => status === 200)!.body;
    expect(raced.map(({ status }) => status).sort()).toEqual([200, 400]);
    expect(await statusAtMcp(second.access_token)).toBe(200);

    const database = new pg.Client(stackOf().databaseUrl);
    await database.connect();
    await database
      .query(`UPDATE oauth_tokens SET spent_at = spent_at - interval '1 minute'`)
      .finally(() => database.end());
    expect(await refresh(id, first)).toMatchObject(REFUSED);
    expect(await refresh(id, second)).toMatchObject(REFUSED);
    expect(await statusAtMcp(second.access_token)).toBe(401);

    const site = await startSite({ '*': () => ({}) });
    onTestFinished(() => site.close());
    const login = (await api('POST', '/v1/logins', { url: site.origin, headers: { 'x-token': 'shared' } })).body.id;
    onTestFinished(async () => void (await api('DELETE', `/v1/logins/${login}`)));
    expect((await api('PATCH', `/v1/clients/${app}`, { logins: [login] })).body.logins).toEqual([login]);
    const third = (await redeem(id, await codeFor(id))).body;
    expect(await newestApp()).toBe(app);
    expect((await api('GET', `/v1/clients/${app}`)).body.logins).toEqual([]);
    expect((await post('revoke', { client_id: id, token: third.refresh_token })).status).toBe(200);
    expect(await statusAtMcp(third.access_token)).toBe(401);
    expectProblem(await api('GET', `/v1/clients/${app}`), 404, 'not_found');
  });

  it('lets only a person decide, once, and names itself in each answer', async () => {
    const id = await newClient();
    const page = await ask(id);
    const { key } = (await api('POST', '/v1/clients', { name: 'App', grants: ['droplets'] })).body;
    expectProblem(await decide(page, 'approve', key), 403, 'forbidden');
    const answer = { state: 'mine', iss: stackOf().url };
    expect(queryOf((await decide(page, 'deny')).body.redirectUrl)).toEqual({ ...answer, error: 'access_denied' });
    expectProblem(await decide(page), 404, 'not_found');
    const local = (await register('http://127.0.0.1/callback')).body.client_id;
    expect(queryOf(await ask(local, { resource: 'https://other.example' }))).toMatchObject({
      ...answer,
      error: 'invalid_target',
    });
    expect(queryOf(await ask(local, { code_challenge_method: 'plain' })).error).toBe('invalid_request');
  });

  it('sends a browser to no address but loopback before a person has decided', async () => {
    for (const uri of [CALLBACK, 'desk://localhost/callback']) {
      const { client_id } = (await register(uri)).body;
      const reply = await fetch(requestOf(client_id, { response_type: 'token' }), { redirect: 'manual' });
      expect([reply.status, reply.headers.get('location')]).toEqual([400, null]);
      expect((await reply.json()).error).toBe('invalid_request');
    }
  });

  it('answers bad registrations, MCP that is off and too many requests as OAuth does', async () => {
    expect((await register('http://app.example/')).body.error).toBe('invalid_client_metadata');
    expect((await api('POST', '/oauth/register', '{', { key: null })).body.error).toBe('invalid_request');
    await api('PATCH', '/v1/settings', { mcp: false });
    onTestFinished(async () => void (await api('PATCH', '/v1/settings', { mcp: true })));
    expect((await register()).body).toEqual({
      error: 'access_denied',
      error_description: expect.stringMatching(/MCP is switched off/),
    });
    const flood = await Promise.all(Array.from({ length: 70 }, () => register()));
    expect(flood.find(({ status }) => status === 429)?.headers.get('retry-after')).toMatch(/^\d+$/);
  });
}
