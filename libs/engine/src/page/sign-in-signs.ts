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

/** What stands around the name is left open, since it may be the user's own. */
function controlsNamed(name: RegExp, page: Page): Reader[] {
  return selectAll('a, button', page.html).flatMap((control) => {
    const text = textOf(control);
    const found = text.length < 30 && name.exec(text);
    if (!found) return [];
    const words = found[0].split(' ').map(escapePattern);
    const [start, end] = [found.index > 0 ? '^.+' : '^', text.endsWith(found[0]) ? '$' : '.+$'];
    return { css: control.name, named: start + words.join('\\s+') + end };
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
