import { compileField, escapePattern, selectAll, textOf, type Page, type Reader } from '#recipes';
import { attributeIs } from './selectors.js';

const PASSWORD_FIELD: Reader = { css: 'input[type="password"]' };
const SIGN_OUT = /(log|sign)[ _-]?(out|off)|abmelden|déconnexion|cerrar sesión/i;
const SIGN_IN = /^(log|sign)[ _-]?(in|on)$|^anmelden$|^connexion$|^iniciar sesión$/i;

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
    const word = SIGN_OUT.exec(attribs[attribute]!)?.[0];
    return word ? { css: name + attributeIs(attribute, word, '*=') } : [];
  });
  return [...byAddress, ...controlsNamed(SIGN_OUT, page)][0];
}

export function signInControls(page: Page): Reader[] {
  return [...(has(page, PASSWORD_FIELD) ? [PASSWORD_FIELD] : []), ...controlsNamed(SIGN_IN, page)];
}

/** The page asks its visitor to sign in, and offers no way to sign out. */
export function looksSignedOut(page: Page): boolean {
  return !signOutControl(page) && signInControls(page).length > 0;
}
