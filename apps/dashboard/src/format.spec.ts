import { expect, it } from 'vitest';
import { asSentence, withRowsInWords } from './format.js';

it.each([
  ['the list is cut off', 'The list is cut off'],
  ["it's gone", "It's gone"],
  ['http://shop.example/orders answered 503', undefined],
  ['shop.example does not answer', undefined],
  ['localhost:8080 does not answer', undefined],
  ['droplet_shop_orders is pinned', undefined],
  ['toolDrop is stopping', undefined],
])('writes %j as a sentence', (text, sentence) => expect(asSentence(text)).toBe(sentence ?? text));

it.each([
  [
    'for {"team":"phones"}, it lacks {"id":3200,"title":"a \\"}\\" sign"}, which is asked for',
    'for (team “phones”), it lacks (id “3200”, title “a "}" sign”), which is asked for',
  ],
  ['for {}, it fails', 'it fails'],
  ['it lacks {"id":1,"title":"cut o…', undefined],
  ['it lacks {"id":1,"by":{"name":"alice"}}', undefined],
])('puts the rows of %j in words', (reason, words) => expect(withRowsInWords(reason)).toBe(words ?? reason));
