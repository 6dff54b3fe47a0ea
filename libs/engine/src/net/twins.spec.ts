import { expect, it } from 'vitest';
import { showsMove } from './twins.js';

it.each([
  ['http://shop.example/a', 'https://shop.example/sign-in', 302, true],
  ['http://shop.example:8080/a', 'https://shop.example:8443/a', 302, true],
  ['https://shop.example/a', 'https://www.shop.example/en/a', 302, true],
  ['https://www.shop.example/a', 'https://shop.example/', 301, true],
  ['http://intranet/a', 'http://www.intranet/a', 302, true],
  ['https://shop.example/a', 'https://www.shop.example/sign-in', 302, false],
  ['https://shop.example/a', 'http://www.shop.example/a', 301, false],
  ['http://shop.example:8080/a', 'http://shop.example:9090/a', 301, false],
  ['https://shop.example/a', 'https://sso.shop.example/a', 301, false],
  ['https://shop.example/a', 'https://www.shop.example.org/a', 301, false],
  ['https://github.io/a', 'https://www.github.io/a', 301, false],
])('whether a redirect from %s to %s with %i shows that the site has moved', (asked, to, status, shows) => {
  expect(showsMove({ asked: new URL(asked), to: new URL(to), status })).toBe(shows);
});
