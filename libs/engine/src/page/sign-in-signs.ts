import { compileField, escapePattern, selectAll, textOf, type Page, type Reader } from '#recipes';
import { containing } from '../lexicon/match.js';
import { SIGN_IN_CONTROLS, SIGN_OUT_CONTROLS } from '../lexicon/sign-in.js';
import { attributeIs } from './selectors.js';

const PASSWORD_FIELD: Reader = { css: 'input[type="password"]' };

export function has(page: Page, reader: Reader): boolean {
  try {
    return compileField(reader)({ page }) !== undefined;
  } catch {
    // What cannot be converted is there all the same.
    return true;
  }
}

function controlsNamed(name: RegExp, page: Page): Reader[] {
  return selectAll('a, button', page.html).flatMap((control) => {
    const text = textOf(control);
    if (text.length >= 30 || !name.test(text)) return [];
    const words = text.split(' ').map((word) => escapePattern(word).replace(/\d+/g, '\\d+'));
    return { css: control.name, named: `^${words.join('\\s+')}$` };
  });
}

export function signOutControl(page: Page): Reader | undefined {
  const byAddress = selectAll('a[href], form[action]', page.html).flatMap(({ name, attribs }) => {
    const attribute = name === 'a' ? 'href' : 'action';
    const word = containing(SIGN_OUT_CONTROLS).exec(attribs[attribute]!)?.[0];
    return word ? { css: name + attributeIs(attribute, word, '*=') } : [];
  });
  return [...byAddress, ...controlsNamed(containing(SIGN_OUT_CONTROLS), page)][0];
}

export function signInControls(page: Page): Reader[] {
  return [...(has(page, PASSWORD_FIELD) ? [PASSWORD_FIELD] : []), ...controlsNamed(containing(SIGN_IN_CONTROLS), page)];
}

/** The page asks its visitor to sign in, and offers no way to sign out. */
export function looksSignedOut(page: Page): boolean {
  return !signOutControl(page) && signInControls(page).length > 0;
}
