import type { Element } from 'domhandler';
import { selectAll, ToolError, type Page } from '#recipes';
import { shownAddress } from '../net/addresses.js';
import { isAddress } from './columns.js';
import { isAside, listsOn } from './listings.js';
import { signOutControl } from './sign-in-signs.js';
import { isUnseen } from './visibility.js';

/** What the task wants lies behind a sign-in, and the build has no login. */
export class LoginNeeded extends ToolError {
  constructor(readonly signInUrl: string) {
    super('build_failed', `The site asks to sign in at ${shownAddress(signInUrl)}. Give a login for it.`);
  }
}

function passwordFieldsOn(page: Page): Element[] {
  return selectAll('input[type="password" i]', page.html).filter((field) => !isUnseen(field));
}

export function asksForPassword(page: Page): boolean {
  return passwordFieldsOn(page).length > 0;
}

/** A sign-in at the side of a page is no wall, and neither is one beside rows. */
export function isSignInWall(page: Page): boolean {
  if (passwordFieldsOn(page).every(isAside) || signOutControl(page)) return false;
  return listsOn(page).every(
    (list) => list.isAside || list.rows.length < 3 || list.columns.filter((column) => !isAddress(column)).length < 2,
  );
}
