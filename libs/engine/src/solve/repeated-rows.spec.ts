import { expect, test } from 'vitest';
import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { placesIn } from './locate.js';
import { pinnedIdentity } from './repeated-rows.js';

/** Each row is an author and a title. */
function identityOf(...pages: string[][]) {
  const places = pages.map((rows) => {
    const items = rows.map((row) => row.replace(/(\w+) (.+)/, '<li><a href="/$1">$1</a> $2</li>'));
    const moment = { url: 'https://notes.test/', html: `<ul>${items.join('')}</ul>`, exchanges: [], charset: 'utf-8' };
    return placesIn({ op: 'select', rows: 'li' }, [pageOf(moment as unknown as Moment)]);
  });
  return pinnedIdentity([places], true, false);
}

test('a link that two different rows share is no identity', () => {
  const first = ['ann Rules 7', 'bob Ferns', 'cy Moss'];
  expect(identityOf(first, ['ann Rules 8 pinned', 'di Ponds', 'ed Bees'])).toMatchObject({ attribute: 'href' });
  expect(identityOf(first, ['ann Tulips 8', 'di Ponds', 'ed Bees'])).toBeUndefined();
});
