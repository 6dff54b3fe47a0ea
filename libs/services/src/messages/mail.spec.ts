import { readFileSync } from 'node:fs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Outbound } from '#engine/net/connecting/outbound';
import { makeAuthority } from '#engine/net/testing/private-network';
import { sendMail } from './mail.js';
import { type MailSettings, mailVariables } from '../config/mail-settings.js';
import { MAIL_PASSWORD, startMailServer } from './testing/mail-server.js';

const authority = makeAuthority();
const identity = authority.issue('IP:127.0.0.1');
const trusting = new Outbound({ authorities: [readFileSync(authority.file, 'utf8')] });
afterAll(() => authority.remove());

const SUMMARY = {
  title: 'Fougères: 1 new',
  lines: ['New: <a href="https://site.example">x</a>', '.', 'Bcc: eve@example.com'],
  link: 'https://tooldrop.example/#/watches/1',
};

async function send(
  settings: Partial<MailSettings>,
  options = {},
  { to = 'ada@example.com', outbound = trusting, limitMs = 60_000 } = {},
) {
  const { port, mails, close } = await startMailServer({ ...identity, ...options });
  onTestFinished(close);
  const auth = { user: 'me', pass: MAIL_PASSWORD };
  const server = { host: '127.0.0.1', port, tls: 'off', auth, from: 'td@example.com', ...settings } as const;
  const letter = { to, event: { id: 'an-id', timestamp: new Date() }, summary: SUMMARY };
  return { error: (await sendMail(outbound, server, letter, limitMs)).attempt.error, mails };
}

test.each(['off', 'required', 'implicit'] as const)(
  'a mail arrives with TLS %s, and its only link is ours',
  async (tls) => {
    const { error, mails } = await send({ tls }, { secure: tls === 'implicit' });
    expect(error).toBeUndefined();
    expect(mails).toMatchObject([
      {
        subject: SUMMARY.title,
        recipients: ['ada@example.com'],
        messageId: '<an-id@example.com>',
        isSecure: tls !== 'off',
      },
    ]);
    const { html, text, bcc } = mails[0]!;
    expect([html!.match(/<a [^>]*>/g), text!.match(/https:\/\/\S*/g), bcc]).toEqual([
      [`<a href="${SUMMARY.link}">`],
      [SUMMARY.link],
      undefined,
    ]);
  },
);

test.each([
  [/user name or password/, { auth: { user: 'me', pass: 'wrong' } }, {}, {}],
  [/^the mail server answered 550 to RCPT TO$/, {}, {}, { to: 'nobody@example.com' }],
  [/does not offer TLS/, { tls: 'required' }, { disabledCommands: ['STARTTLS'] }, {}],
  [/certificate/, { tls: 'required' }, {}, { outbound: new Outbound() }],
  [/no answer within/, {}, { onConnect: () => undefined }, { limitMs: 200 }],
] as const)('a failure tells its cause: %s', async (cause, settings, options, circumstances) => {
  expect(await send(settings, options, circumstances)).toEqual({ error: expect.stringMatching(cause), mails: [] });
});

test.each([
  ['smtp://me%40x:p%23w@mail.example', { port: 587, tls: 'required', auth: { user: 'me@x', pass: 'p#w' } }],
  ['smtps://mail.example', { port: 465, tls: 'implicit' }],
  ['smtp://relay:25?tls=off', { host: 'relay', port: 25, tls: 'off' }],
  ['smtp://[::1]:25', { host: '::1', tls: 'off' }],
  ['smtp://me:p#w@mail.example', false],
  ['smtp://me:100%@mail.example', false],
  ['mail.example:587', false],
])('the setting %s', (url, expected) => {
  const { data = false } = mailVariables.TOOLDROP_SMTP_URL.safeParse(url);
  expect({ data }).toMatchObject({ data: expected });
});
