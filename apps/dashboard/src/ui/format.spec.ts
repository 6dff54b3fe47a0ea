import { expect, it } from 'vitest';
import { asSentence } from './format.js';

it.each([
  ['the list is cut off', 'The list is cut off'],
  ["it's gone", "It's gone"],
  ['http://shop.example/orders answered 503', undefined],
  ['shop.example does not answer', undefined],
  ['localhost:8080 does not answer', undefined],
  ['droplet_shop_orders is pinned', undefined],
  ['toolDrop is stopping', undefined],
])('writes %j as a sentence', (text, sentence) => expect(asSentence(text)).toBe(sentence ?? text));
