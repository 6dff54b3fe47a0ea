import { expect, it } from 'vitest';
import { Cookies } from './cookies.js';

const SITE = 'https://shop.example.com/';

it.each<[string, (cookies: Cookies) => unknown]>([
  ['a request', (cookies) => cookies.header(SITE)],
  ['a recipe', (cookies) => cookies.values(SITE)],
  ['a browser', (cookies) => cookies.takeReceived()],
  ['a later answer', (cookies) => [cookies.store(SITE, 'a=4'), cookies.header(SITE)]],
  ["a browser's newer ones", (cookies) => [cookies.replace([]), cookies.header(SITE), cookies.takeReceived()]],
])('cookies that are stored later are the same to %s', (_, use) => {
  const [now, later] = [new Cookies(), new Cookies()];
  for (const lines of [['a=1', 'b=2'], 'a=3']) {
    now.store(SITE, lines);
    later.storeLater(SITE, lines);
  }
  expect(use(later)).toEqual(use(now));
});
