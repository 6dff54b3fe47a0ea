import { expect, it, onTestFinished } from 'vitest';
import { startSite } from '#engine/runtime/testing/site';
import { callTool } from '../fixtures/mcp.js';
import { connectByOAuth } from '../fixtures/oauth.js';
import { page, provider, sessionToken, stack, ui } from './shared.js';

const ADA = { name: 'Ada', email: 'ada@example.com', email_verified: true };

const me = async (key: string | null) => stack.api('GET', '/v1/me', undefined, { key });

async function signOut(): Promise<void> {
  await page.goto(stack.url);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
}

async function signInAs(account: string): Promise<void> {
  await ui.button(/^Sign in through/).click();
  await page.getByLabel('Account').fill(account);
  await ui.button('Go on').click();
}

export function singleSignOn(): void {
  it("signs somebody in through the provider on an app's way in, and makes the app theirs", async () => {
    await stack.api('PATCH', '/v1/settings', { mcp: true });
    await stack.api('PATCH', '/v1/droplets/world-clock', { enabled: true });
    provider.accounts.ada = { ...ADA, groups: ['Developers', 'Choir'] };
    const app = await startSite({ '*': () => ({}) });
    onTestFinished(() => app.close());
    await signOut();

    const { client } = await connectByOAuth(stack.url, `${app.origin}/callback`, async (address) => {
      await page.goto(address);
      await signInAs('ada');
      await ui.sees('“Desk agent” asks to connect');
      await ui.sees(new URL(app.origin).host);
      await page.getByLabel('Build tools').check();
      await ui.audit();
      await ui.button('Approve app').click();
      await page.waitForURL(`${app.origin}/**`);
      return page.url();
    });
    expect((await callTool(client, 'droplet_world-clock_add_city', { city: 'Lisbon' })).text).toContain(
      'Europe/Lisbon',
    );

    await page.goto(stack.url);
    const key = await sessionToken();
    expect((await me(key)).body).toMatchObject({ name: 'Ada', email: ADA.email, roles: ['builder'] });
    const { items } = (await stack.api('GET', '/v1/clients', undefined, { key })).body;
    expect(items).toMatchObject([{ name: 'Desk agent', grants: ['droplets', 'build'] }]);
  });

  it('shuts out somebody who has left their groups, and knows an added person by a verified address', async () => {
    const earlier = await sessionToken();
    provider.accounts.ada = { ...ADA, groups: ['Choir'] };
    await signOut();
    await signInAs('ada');
    await ui.sees('Your account has no access to this toolDrop.');
    expect((await me(earlier)).status).toBe(401);

    const grace = { name: 'Grace', email: 'grace@example.com', roles: ['approver'] };
    const { user } = (await stack.api('POST', '/v1/invitations', grace)).body;
    provider.accounts.grace = { email: 'Grace@Example.com', email_verified: true };
    await signInAs('grace');
    await ui.button('Sign out').waitFor();
    expect((await me(await sessionToken())).body).toMatchObject({ ...grace, id: user.id, isInvited: false });
    await signOut();

    provider.accounts.eve = { name: 'Eve', email: 'boss@example.com', email_verified: false, groups: ['Developers'] };
    await signInAs('eve');
    await ui.button('Sign out').waitFor();
    const eve = (await me(await sessionToken())).body;
    expect(eve).toMatchObject({ name: 'Eve', email: '' });
    await signOut();
  });
}
