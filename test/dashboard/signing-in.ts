import { expect, it } from 'vitest';
import { expectProblem } from '../fixtures/api.js';
import { readEverything } from '../fixtures/leaks.js';
import { page, sessionToken, stack, ui } from './shared.js';

const statusWith = async (key: string | null) => (await stack.api('GET', '/v1/settings', undefined, { key })).status;

export function signingIn(): void {
  it('serves the page to anyone, under a policy that allows nothing inline', async () => {
    const { status, headers } = await stack.api('GET', '/', undefined, { key: null });
    expect(status).toBe(200);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
    expectProblem(await stack.api('GET', '/assets/missing.js'), 404, 'not_found');
  });

  it('takes the key from the keyboard, keeps a session in its place, and ends that on signing out', async () => {
    await ui.visit('/');
    await page.getByLabel('Your key').fill('not-the-key');
    await page.keyboard.press('Enter');
    await ui.sees('That is not a key that can sign in.');
    await ui.audit();
    await page.getByLabel('Your key').fill(stack.key);
    await page.keyboard.press('Enter');
    await ui.sees('Welcome to toolDrop');

    const token = await sessionToken();
    expect(JSON.stringify(await page.context().storageState())).not.toContain(stack.key);
    expect(await statusWith(token)).toBe(200);
    expectProblem(await stack.api('POST', '/mcp', {}, { key: token }), 403, 'forbidden');
    await ui.button('Sign out').click();
    await ui.button('Sign in').waitFor();
    expect(await statusWith(token)).toBe(401);
  });

  it('lets no link outlive the session that made it', async () => {
    const post = (path: string, key: string) => stack.api('POST', path, undefined, { key });
    const session = (await post('/v1/session', stack.key)).body;
    const makeLink = async () => (await post('/v1/sign-in-links', session.token)).body.url.split('/').at(-1);
    const [early, late] = [await makeLink(), await makeLink()];
    expect((await post('/v1/sign-in-links/redeem', early)).body.expiresAt).toBe(session.expiresAt);
    await stack.api('DELETE', '/v1/session', undefined, { key: session.token });
    expectProblem(await post('/v1/sign-in-links/redeem', late), 401, 'unauthorized');
  });

  it('opens a link once, and holds no key in it', async () => {
    const { url } = (await stack.api('POST', '/v1/sign-in-links')).body;
    const token = url.split('/').at(-1);
    expect(url).toBe(`${stack.url}/#/sign-in/${token}`);
    expect(await statusWith(token)).toBe(401);

    await page.goto(url);
    await ui.sees('Welcome to toolDrop');
    expect(page.url()).toBe(`${stack.url}/#/start`);
    expectProblem(await stack.api('POST', '/v1/sign-in-links/redeem', undefined, { key: token }), 401, 'unauthorized');
    const placesOf = await readEverything(stack);
    for (const secret of [stack.key, token, await sessionToken()]) expect(placesOf(secret)).toEqual([]);
  });
}
