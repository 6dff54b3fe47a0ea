import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Cipher } from './cipher.js';

const [oldKey, newKey] = [Buffer.alloc(32, 1), Buffer.alloc(32, 2)];
const cipher = new Cipher(() => [oldKey]);

it('opens what it sealed', async () => {
  const opens = fc.asyncProperty(fc.jsonValue(), async (value) => {
    const opened = await cipher.open(await cipher.seal(value, 'here'), 'here');
    expect(JSON.stringify(opened)).toBe(JSON.stringify(value));
  });
  await fc.assert(opens, { seed: 1, numRuns: 50 });
});

it('never seals a value the same way twice', async () => {
  expect(await cipher.seal('text', 'here')).not.toEqual(await cipher.seal('text', 'here'));
});

it('refuses an envelope that was changed or moved', async () => {
  const envelope = await cipher.seal('text', 'here');
  await expect(cipher.open(envelope, 'there')).rejects.toThrow();
  for (const [index, byte] of envelope.entries()) {
    await expect(cipher.open(Buffer.from(envelope).fill(byte ^ 1, index, index + 1), 'here')).rejects.toThrow();
  }
});

it('opens with a retired key, and says when the key is missing', async () => {
  const envelope = await cipher.seal('text', 'here');
  expect(await new Cipher(() => [newKey, oldKey]).open(envelope, 'here')).toBe('text');
  await expect(new Cipher(() => [newKey]).open(envelope, 'here')).rejects.toThrow(/another TOOLDROP_VAULT_KEY/);
});

it('moves an envelope to the newest key', async () => {
  const envelope = await cipher.seal('text', 'here');
  const moved = new Cipher(() => [newKey, oldKey]).reseal(envelope, 'here')!;
  expect(await new Cipher(() => [newKey]).open(moved, 'here')).toBe('text');
  expect(cipher.reseal(moved, 'here')).toBeUndefined();
});
