import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { ToolError } from '#recipes';
import type { Session } from '../net/types.js';
import { BrokenOff } from '../runtime/failures.js';
import { importSession } from './imported.js';
import { splitSignIn } from './recorded-sign-in.js';
import { redactError, redactor } from './redact.js';
import { parseTotp } from './totp.js';
import { withSession } from './with-session.js';

const SITE = 'https://app.shop.example';

describe('withSession', () => {
  const fresh = async (): Promise<Session> => ({ cookies: [], values: {}, headers: {} });

  it.each([
    ['signed_out', 3],
    ['recipe_failed', 1],
  ] as const)('after %s runs %i times in all', async (code, runs) => {
    const use = vi.fn().mockRejectedValue(new ToolError(code, 'no'));
    await expect(withSession({ current: fresh, renew: fresh }, use)).rejects.toMatchObject({ code });
    expect(new Set(use.mock.calls.flat()).size).toBe(runs);
  });
});

describe('a TOTP secret', () => {
  const SECRET = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

  it.each([SECRET, 'gezd gnbv gy3t qojq gezd gnbv gy3t qojq\n', `otpauth://totp/Shop:ines?secret=${SECRET}`])(
    'gives the code of RFC 6238 from %j',
    (secret) => expect(parseTotp(secret).generate({ timestamp: 59_000 })).toBe('287082'),
  );

  it.each(['189011', '234567', `otpauth://hotp/Shop?secret=${SECRET}&counter=1`])('is not %j', (secret) => {
    expect(() => parseTotp(secret)).toThrow(/totpSecret must be/);
  });
});

it('hides a secret as an address or JSON spells it', () => {
  const hides = fc.property(fc.string({ unit: 'grapheme', minLength: 6 }), (secret) => {
    const spellings = [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)];
    expect(spellings.map(redactor([secret]))).toEqual(['•••', '•••', '•••']);
  });
  fc.assert(hides, { seed: 1 });
});

it("hides a secret in a failure, and keeps its code and kind whatever its class's constructor takes", () => {
  const failure = new BrokenOff(new ToolError('recipe_failed', 'page 2 says s3cret'), { rows: 5, records: 5 }, false);
  const hidden = redactError(failure, redactor(['s3cret']));
  expect(hidden).toBeInstanceOf(BrokenOff);
  expect(hidden).toMatchObject({ code: 'recipe_failed', message: 'page 2 says •••' });
  expect(hidden.cause).toBeUndefined();
});

describe('an imported session', () => {
  it('turns a Cookie header into cookies', () => {
    const { cookies, headers } = importSession({ headers: { Cookie: 'a=1; b=x=y;', 'X-Token': ' t\r\n' } }, SITE);
    expect(cookies).toMatchObject([{ name: 'a', domain: 'app.shop.example' }, { value: 'x=y' }]);
    expect(headers).toEqual({ 'x-token': 't' });
  });

  it("leaves out other sites' cookies and storage", () => {
    const domains = ['.shop.example', 'app.shop.example', 'api.shop.example', '.hop.example', 'id.example'];
    const session = {
      cookies: domains.map((domain) => ({ name: 'id', value: '1', domain })),
      origins: ['https://id.example', SITE].map((origin) => ({
        origin,
        localStorage: [{ name: 'of', value: origin }],
      })),
    };
    const { cookies, values } = importSession({ session }, SITE);
    expect(cookies.map(({ domain }) => domain)).toEqual(domains.slice(0, 3));
    expect(values).toEqual({ of: SITE });
  });

  it.each([
    [{ headers: { 'Authorization: Bearer hush': '' } }, /number 1/],
    [{ headers: { a: 'hush\nb: c' } }, /one line/],
    [{ headers: { a: 1 } }, /one line/],
    [{ headers: { Host: 'hush' } }, /not a credential/],
    [{ headers: { cookie: 'hush' } }, /name=value/],
    [{ session: { cookies: [{ name: 'a', value: 'hush' }] } }, /session.cookies.0.domain/],
    [{ session: {} }, /holds no/],
  ])('refuses %j without quoting it', (copied, detail) => {
    expect(() => importSession(copied, SITE)).toThrow(detail);
    expect(() => importSession(copied, SITE)).not.toThrow('hush');
  });
});

describe('a recording', () => {
  const type = (selector: string, value: string) => ({ type: 'change', selectors: [[selector]], value });
  const click = (selector: string, url?: string) => ({
    type: 'click',
    selectors: [[selector]],
    assertedEvents: [{ url }],
  });
  const steps = [
    { type: 'navigate', url: SITE },
    click('aria/Sign in', `${SITE}/in`),
    type('#user', 'ines'),
    type('#user_pass', 'W'),
    type('#user_pass', 'Word'),
    click('aria/Remember me'),
    click('#go', `${SITE}/home`),
    click('aria/Orders'),
  ];

  it('gives up its sign-in as a login', () => {
    expect(splitSignIn({ url: SITE, recording: JSON.stringify({ steps }) })).toEqual({
      login: { url: `${SITE}/in`, username: 'ines', password: 'Word' },
      recording: { steps: [{ type: 'navigate', url: `${SITE}/home` }, click('aria/Orders')] },
    });
  });

  it('keeps an input that only looks like a password', () => {
    const recording = { steps: [type('#name', 'Ines'), type('aria/Boarding pass', 'B7'), click('#find')] };
    expect(splitSignIn({ url: SITE, recording, inputs: { pass: 'B7' } })).toBeUndefined();
  });
});
