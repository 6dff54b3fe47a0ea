import { expect, it } from 'vitest';
import { Places } from './places.js';

it('leaves places to other apps whatever one asks for, and gives the operator all that are free', () => {
  const places = new Places(100);
  const fill = (app: string | null) => {
    let count = 0;
    for (; places.hasRoomFor(app); count++) places.take(app);
    return count;
  };
  expect([fill('first'), fill('second'), fill(null), fill('third')]).toEqual([75, 19, 6, 0]);
  places.giveBack('first');
  expect([fill('first'), fill('third')]).toEqual([0, 1]);
});
