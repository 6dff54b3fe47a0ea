import { expect, test } from 'vitest';
import { allowsPrivateEndpoint, isPublicAddress, refusalOfLiteral } from './address-guard.js';

test.each([
  ...['127.0.0.1', '0.0.0.0', '10.1.2.3', '172.16.0.1', '192.168.1.1', '169.254.1.1', '100.64.0.1', '224.0.0.1'],
  ...['::1', '::', 'fe80::1', 'fd00::1', '::ffff:10.0.0.1', '::7f00:1', '64:ff9b::a00:1', '2002:a00:1::', 'a name'],
])('%s is not public', (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

test.each(['93.184.216.34', '2606:2800:220:1::1', '::ffff:93.184.216.34', '64:ff9b::5db8:d822'])(
  '%s is public',
  (address) => expect(isPublicAddress(address)).toBe(true),
);

test('a literal is judged at once, and a name is left to the lookup', () => {
  expect(refusalOfLiteral('[::1]')?.code).toBe('forbidden');
  expect(refusalOfLiteral('localhost')).toBeUndefined();
});

test('an allowed origin allows its own host and port only', () => {
  const policy = { privateOrigins: ['https://wiki.internal', 'http://[::1]:8080'] };
  const allowed = ['wiki.internal:443', 'wiki.internal:80', '[::1]:8080', '[::1]:8081'].filter((endpoint) =>
    allowsPrivateEndpoint(policy, endpoint),
  );
  expect(allowed).toEqual(['wiki.internal:443', '[::1]:8080']);
});
