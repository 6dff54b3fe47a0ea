import { selectAll, ToolError, type Page } from '#recipes';
import { shownAddress } from '../net/addresses.js';
import { isAddress } from './columns.js';
import { listsOn } from './listings.js';
import { signOutControl } from './sign-in-signs.js';
import { isUnseen } from './visibility.js';

/** What the task wants lies behind a sign-in, and the build has no login. */
export class LoginNeeded extends ToolError {
  constructor(readonly signInUrl: string) {
    super('build_failed', `The site asks to sign in at ${shownAddress(signInUrl)}. Give a login for it.`);
  }
}

export function asksForPassword(page: Page): boolean {
  return selectAll('input[type="password" i]', page.html).some((field) => !isUnseen(field));
}

/** A page with rows of its own is no wall, whatever box it has at its side. */
export function isSignInWall(page: Page): boolean {
  if (!asksForPassword(page) || signOutControl(page)) return false;
  return listsOn(page).every(
    ({ isAside, rows, columns }) =>
      isAside || rows.length < 3 || columns.filter((column) => !isAddress(column)).length < 2,
  );
}
