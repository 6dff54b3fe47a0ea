import { parseXml } from '@rgrove/parse-xml';
import { describe, expect, it } from 'vitest';
import { Client, type Role } from '#client';
import type { startMailServer } from '#services/messages/testing/mail-server';
import { expectProblem, importTool } from '../fixtures/api.js';
import { boardToolFile } from '../fixtures/board.js';
import { callTool, connectMcp } from '../fixtures/mcp.js';
import { plant, startNursery, startReceiver, until, watchNursery } from '../fixtures/watching.js';
import { runCli } from '../support/cli.js';
import type { TestStack } from '../support/stack.js';

type MailServer = Awaited<ReturnType<typeof startMailServer>>;

/** Chats, mail and feeds, on another file's stack. */
export function messages(running: () => { stack: TestStack; mail: MailServer }): void {
  const mailsTo = (address: string) => running().mail.mails.filter(({ recipients }) => recipients.includes(address));

  async function addPerson(name: string, role: Role) {
    const { url, key } = running().stack;
    const [operator, email] = [new Client({ url, key }), `${name}@example.com`];
    const added = await operator.users.add({ name, email, roles: [role] });
    return { ...added, email, api: operator.with({ key: added.key }) };
  }

  describe.concurrent('messages', () => {
    it('mail a row once as it passes a value, and show a mailbox that refuses', async () => {
      const { stack } = running();
      const where = [{ field: 'price', is: 'below', value: 10 }];
      const { site, watch } = await watchNursery(stack, { webhook: 'nobody@example.com', where, crossing: true });
      for (const price of [9, 8]) {
        site.rows[0] = plant(1, price);
        await watch.run();
      }
      const deliveryProblem = { error: 'the mail server answered 550 to RCPT TO' };
      await until(async () => expect(await watch.read()).toMatchObject({ status: 'failing', deliveryProblem }));

      await watch.api('PATCH', '', { webhook: 'buyer@example.com' });
      await watch.delivered();
      expect((await watch.read()).status).toBe('active');
      expect(mailsTo('buyer@example.com')).toMatchObject([
        {
          subject: 'Find plants (Plant): 1 changed',
          text: expect.stringMatching(/id: 1 · price: 10 → 9.*\/#\/watches\//s),
        },
      ]);
    });

    it('are retried at a chat that refuses them, whose address is not given out', async () => {
      const { stack } = running();
      const { site, receiver, watch } = await watchNursery(stack, { format: 'discord', name: 'Ferns' });
      receiver.answer = ({ req }) =>
        req.url === '/hook?wait=true' && !receiver.requests.at(-1)!.body.includes('new') ? 200 : 400;
      site.rows.push(plant(3));
      await watch.run();
      await until(async () => expect((await watch.read()).deliveryProblem).toMatchObject({ error: 'answered 400' }));
      expect((await watch.api('POST', '/test')).body.status).toBe('delivered');
      const { stdout } = await runCli(['watch', 'show', watch.id], { TOOLDROP_HOME: stack.home });
      expect(stdout).toMatch(/status\W+failing.*answered 400/s);

      receiver.answer = () => 200;
      await watch.delivered();
      expect(JSON.parse(receiver.requests.at(-1)!.body).embeds).toMatchObject([{ title: 'Ferns: 1 new' }]);
      await watch.api('POST', '/secret');
      expect(await watch.read()).toMatchObject({
        status: 'active',
        format: 'discord',
        webhook: receiver.url.replace('hook', '…'),
      });
    });

    it("go from an app only to its person's mailbox, and to a feed until that is revoked", async () => {
      const { stack } = running();
      const [{ site, tool }, mia] = await Promise.all([watchNursery(stack), addPerson('mia', 'member')]);
      await stack.api('PATCH', '/v1/settings', { mcp: true });
      const app = await mia.api.apps.add({ name: 'Bot', grants: ['droplets', 'watch'] });
      const mcp = await connectMcp(stack.url, app);
      const create = (more: object) =>
        callTool(mcp, 'create_watch', { tool, input: { q: '' }, every: '300d', ...more });
      expect((await create({ webhook: 'stranger@example.com' })).text).toMatch(/must be that of the app's person/);
      expect((await create({ webhook: (await startReceiver()).url, format: 'ntfy' })).text).toMatch(/loopback/);
      const { id, feedUrl } = JSON.parse((await create({ webhook: mia.email, feed: true, only: ['created'] })).text);
      await mcp.close();
      await until(async () => expect((await mia.api.watches.get(id)).lastRun).toBeDefined());
      site.rows.push(plant(3));
      await mia.api.watches.runNow(id);
      await until(() => expect(mailsTo(mia.email)).toHaveLength(1));

      const answer = await fetch(feedUrl);
      expect(answer.headers.get('content-type')).toContain('application/atom+xml');
      expect(parseXml(await answer.text()).root!.text).toContain('New: id: 3 · name: Plant 3');
      expectProblem(await stack.api('PATCH', `/v1/watches/${id}`, { feed: true }), 403, 'forbidden', /owner/);
      const second = (await mia.api.watches.change(id, { feed: true })).feedUrl!;
      const statusOf = async (url: string) => (await fetch(url)).status;
      expect([await statusOf(feedUrl), await statusOf(second)]).toEqual([404, 200]);
      await mia.api.apps.change(app.id, { grants: ['droplets'] });
      expect(await statusOf(second)).toBe(403);
      await mia.api.watches.change(id, { feed: false });
      expect(await statusOf(second)).toBe(404);
    });

    it('tell of an approval only those who can decide it, without its input', async () => {
      const { stack } = running();
      const people = await Promise.all([
        addPerson('ada', 'member'),
        addPerson('noor', 'member'),
        addPerson('ines', 'approver'),
      ]);
      const [ada, noor, ines] = people;
      for (const { api, email } of [ada, noor]) await api.ownWebhook.set(email);
      const set = await runCli(
        ['notices', 'set', '-'],
        { TOOLDROP_URL: stack.url, TOOLDROP_API_KEY: ines.key },
        ines.email,
      );
      expect(set.stderr).toContain('as mail');

      const write = await importTool(stack, boardToolFile((await startNursery()).origin, 'write', 'announced'));
      await ada.api.tools.run(write, { input: { text: 'a private input' } });
      for (const { email } of [ada, ines]) {
        await until(() =>
          expect(mailsTo(email)).toMatchObject([{ subject: expect.stringMatching(/waits for approval/) }]),
        );
        expect(mailsTo(email)[0]!.text).toMatch(/Called by ada.*#\/approvals/s);
        expect(JSON.stringify(mailsTo(email))).not.toContain('private input');
      }
      expect((await noor.api.ownWebhook.deliveries().list()).items).toEqual([]);
    });
  });
}
