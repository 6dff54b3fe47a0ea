import { compileField, type ExpectStep, type Field, findElements, type Page, readerOf, ToolError } from '#recipes';
import { shownAddress, wasRedirected } from '../../net/addresses.js';
import { excerpt, LooksSignedOut, UnmetExpectation } from '../failures.js';
import { isUsualCap } from '../site-cap.js';
import { newSignOn, rowsOn } from '../onward/signs.js';
import type { Surroundings } from './types.js';
import type { CheckStep } from '../page-steps.js';

const SHOWN_LENGTH = 60;

export function compileExpect(step: ExpectStep, { after }: Surroundings): CheckStep {
  const rows = after.findLast((later) => later.op === 'map' || later.op === 'select');
  const hasPresent = step.present === undefined ? undefined : compilePresence(step.present);
  const hasAbsent = step.absent === undefined ? undefined : compilePresence(step.absent);

  function faultOf(page: Page): string | undefined {
    if (step.samePath && wasRedirected(page)) {
      return `was reached by a redirect from ${shownAddress(page.requestedUrl)}`;
    }
    if (hasPresent && !hasPresent(page)) return `lacks ${excerpt(JSON.stringify(step.present), SHOWN_LENGTH)}`;
    if (hasAbsent?.(page)) return `has ${excerpt(JSON.stringify(step.absent), SHOWN_LENGTH)}`;
    return undefined;
  }

  function fail(page: Page, fault: string): never {
    const expected = step.what ? `expected ${step.what}, but ` : '';
    const Failure = step.otherwise === 'signed_out' ? LooksSignedOut : UnmetExpectation;
    throw new Failure(step.otherwise ?? 'recipe_failed', `${expected}${shownAddress(page.url)} ${fault}`);
  }

  return {
    kind: 'check',
    check(page) {
      const fault = faultOf(page);
      if (fault) fail(page, fault);
    },
    checkOnlyPage(page) {
      const count = step.provedRows !== undefined && rows ? rowsOn(page, rows).length : 0;
      if (count > (step.provedRows ?? 0) && isUsualCap(count, page.format))
        fail(page, `ends after exactly ${count} rows, where the site may have cut it`);
      const sign = step.complete && rows && newSignOn(page, rows, step);
      if (sign)
        fail(
          page,
          `shows by ${sign.about} that its list ${sign.kind === 'named' ? 'goes' : 'may go'} on, and the recipe found no further page`,
        );
    },
  };
}

function compilePresence(field: Field): (page: Page) => boolean {
  const read = compileField(field);
  const reader = readerOf(field);
  // Every element has a text, and that of a page's main part is long to put together.
  if (Object.keys(reader).join() === 'css') return (page) => findElements(reader, { page }).length > 0;
  return (page) => {
    try {
      return read({ page }) !== undefined;
    } catch (error) {
      // A sign-in page in place of JSON simply lacks the path.
      if (error instanceof ToolError && error.code === 'recipe_failed') return false;
      throw error;
    }
  };
}
