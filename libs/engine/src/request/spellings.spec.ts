import { expect, test } from 'vitest';
import { compileUrl } from '#recipes';
import { bestSpelling, filtersOf, spellingsOf } from './spellings.js';

const PROBES = ['Zq xJ7k', ' Zq  xJ ', '-Zq-x - J-', 'Z&q/x+J_7 (k): #?', 'Éz üñ', 'Zß ж 植'];
const UNSEEN = ['Giant Fern', 'A+B  ü/c', '50% off?', 'Ёж', "l'été"];

test.each<[string, (text: string) => string]>([
  ['upper case', (text) => text.trim().toUpperCase()],
  ['underscores', (text) => text.replaceAll(' ', '_')],
  ['twice encoded', (text) => new URLSearchParams({ '': text }).toString().slice(1).replaceAll('+', '%20')],
  ['base64', (text) => Buffer.from(text).toString('base64')],
  ['base64url', (text) => Buffer.from(text).toString('base64url')],
  [
    'a slug',
    (text) =>
      text
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, '-')
        .replace(/^-|-$/g, ''),
  ],
  [
    'a slug with words for signs',
    (text) => text.toLowerCase().replace('%', 'pc').replace('ü', 'ue').replace(/\W+/g, '-'),
  ],
])('%s is written as the site does, or refused', (_, site) => {
  const pairs = ['Big Moss', ...PROBES].map((given) => ({ given, sent: site(given) }));
  const filters = filtersOf(bestSpelling(spellingsOf(pairs[0], false), pairs), pairs, true);
  const render = compileUrl('{{site}}/', { q: `{{input.q${filters}}}` });
  const sent = (q: string) => {
    try {
      return render({ site: 'https://a.test', input: { q }, session: {}, loop: {}, vars: {} }).searchParams.get('q');
    } catch (error) {
      return error.code;
    }
  };
  expect(sent(UNSEEN[0])).toBe(site(UNSEEN[0]));
  for (const text of UNSEEN) expect([site(text), 'invalid_input']).toContain(sent(text));
});
