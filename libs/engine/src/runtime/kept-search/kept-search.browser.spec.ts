import { test } from 'vitest';
import { script } from '../testing/site.js';
import { expectOwnRows, paginate, query, select } from './testing/keeper.js';

test("with the browser, no call gets the rows of another's search", () =>
  expectOwnRows(script({ op: 'goto', url: '{{site}}/', query }, { op: 'read', paginate }, select)));
