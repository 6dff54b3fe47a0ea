import type { SIGN_IN_SCREEN } from '../lexicon/sign-in.js';

export type Control = 'username' | 'password' | 'code' | 'remember' | 'submit' | 'agree' | `opener-${number}`;

/** What a page offers someone who wants to sign in. Its controls carry their names in `data-tooldrop`. */
export interface Screen {
  hasUsername: boolean;
  hasPassword: boolean;
  /** More than one where each digit has a box. */
  codeBoxes: number;
  hasRemember: boolean;
  hasSubmit: boolean;
  /** Links and buttons that may lead to the form, the likeliest first. */
  openers: string[];
  /** How many of the last `openers` offer to sign in with a provider. A page with a form has no others. */
  providers: number;
  /** It has no field, and a button that lets the sign-in go on, as a provider's consent screen does. */
  asksToAgree: boolean;
  hasCaptcha: boolean;
  hasSignOut: boolean;
  /** The site's error messages. */
  alert: string;
  /** The text around the form, or the start of the page's. */
  text: string;
}

/** The source of a pattern for each list. */
export type ScreenWords = Record<keyof typeof SIGN_IN_SCREEN, string>;

/** Sent to the page as text, so it can use nothing outside itself. */
export function readScreen(words: ScreenWords): Screen {
  const says = (list: keyof ScreenWords, text: string): boolean => new RegExp(words[list], 'iu').test(text);

  const elements: HTMLElement[] = [];
  const collect = (root: ParentNode): void => {
    for (const element of root.querySelectorAll<HTMLElement>('*')) {
      elements.push(element);
      if (element.hasAttribute('data-tooldrop')) element.removeAttribute('data-tooldrop');
      if (element.shadowRoot) collect(element.shadowRoot);
    }
  };
  collect(document);

  const parentOf = (element: Element): HTMLElement | null =>
    element.parentElement ?? (((element.getRootNode() as ShadowRoot).host ?? null) as HTMLElement | null);
  const isIn = (scope: Element, element: Element | null): boolean =>
    element !== null && (element === scope || isIn(scope, parentOf(element)));
  const isShown = (element: Element): boolean => {
    const { width, height, right, bottom } = element.getBoundingClientRect();
    const isOnPage = width > 1 && height > 1 && right + scrollX > 0 && bottom + scrollY > 0;
    return isOnPage && element.checkVisibility({ visibilityProperty: true }) && !element.closest('[inert]');
  };
  const squeeze = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();
  const attributes = (element: Element, names: string): string =>
    squeeze(names.split(' ').reduce((text, name) => `${text} ${element.getAttribute(name) ?? ''}`, ''));
  const captionOf = (control: HTMLElement): string => {
    const icon = control.querySelector('[alt], [aria-label], [title]');
    const shown = control instanceof HTMLInputElement ? control.value : control.textContent?.slice(0, 300);
    const named = [control, icon].map((part) => (part ? attributes(part, 'aria-label title alt') : ''));
    return squeeze(`${shown} ${named.join(' ')}`);
  };
  const hintsOf = (input: HTMLInputElement): string => {
    const labels = [...(input.labels ?? [])].map((label) => label.textContent).join(' ');
    return `${attributes(input, 'name id autocomplete placeholder aria-label title')} ${squeeze(labels)}`;
  };

  const inputs = elements.filter((element) => element instanceof HTMLInputElement);
  const fields = inputs.filter(
    (input) => /^(text|email|tel|number|password)$/.test(input.type) && !input.disabled && isShown(input),
  );
  const allControls = elements.filter((element) =>
    element.matches(
      'a, button, summary, [role=button], [role=menuitem], [role=tab], [onclick], input:is([type=submit], [type=button], [type=image])',
    ),
  );
  const controls = allControls.filter(isShown);

  /** A field's form; without one, the nearest box that has a button to send it. */
  const scopeOf = (field: HTMLInputElement): HTMLElement => {
    const senders = controls.filter((control) =>
      (['signIn', 'goOn'] as const).some((list) => says(list, captionOf(control))),
    );
    let box = field.form ?? parentOf(field);
    while (!field.form && box && !senders.some((sender) => box && isIn(box, sender))) box = parentOf(box);
    return box ?? document.body;
  };
  const fieldsIn = (scope: Element): HTMLInputElement[] => fields.filter((field) => isIn(scope, field));
  const submitOf = (field: HTMLInputElement): HTMLElement | undefined => {
    const scope = scopeOf(field);
    const rank = (control: HTMLElement): number => {
      const caption = captionOf(control);
      const sends = control.matches('button:not([type=button], [type=reset]), [type=submit], [type=image]');
      const isLink = control.matches('a[href]:not([href^="#"], [href^="javascript:"]), [role=tab]');
      if (isLink || says('sideAction', caption)) return 0;
      return (says('signIn', caption) ? 3 : says('goOn', caption) ? 2 : 0) + (sends && field.form ? 2 : 0);
    };
    return controls
      .filter((control) => isIn(scope, control) || (field.form && (control as HTMLButtonElement).form === field.form))
      .filter((control) => rank(control) > 0)
      .sort((a, b) => rank(b) - rank(a))[0];
  };
  const purposeOf = (field: HTMLInputElement): string => {
    const submit = submitOf(field);
    return submit ? captionOf(submit) : '';
  };
  const isForSomethingElse = (field: HTMLInputElement): boolean =>
    says('otherForm', purposeOf(field)) && !says('signIn', purposeOf(field));

  const pageText = squeeze((document.querySelector('main') ?? document.body)?.innerText.slice(0, 4000));
  const isPassword = (field: HTMLInputElement): boolean =>
    field.type === 'password' && !says('oneTime', hintsOf(field));
  const password = fields
    .filter((field) => isPassword(field) && !isForSomethingElse(field))
    .filter((field) => fieldsIn(scopeOf(field)).filter(isPassword).length === 1)
    .sort((a, b) => Number(says('signIn', purposeOf(b))) - Number(says('signIn', purposeOf(a))))[0];

  const near = (password ? fieldsIn(scopeOf(password)) : fields).filter(
    (field) => !isPassword(field) && !says('captcha', hintsOf(field)),
  );
  const digits = near.filter((field) => field.maxLength === 1);
  const isCode = (field: HTMLInputElement): boolean =>
    says('oneTime', hintsOf(field)) ||
    (says('code', hintsOf(field)) &&
      !says('otherCode', hintsOf(field)) &&
      !password &&
      says('asksForCode', pageText.slice(0, 1000)) &&
      fieldsIn(scopeOf(field)).length === 1);
  const codes = digits.length >= 4 ? digits : near.filter(isCode).slice(0, 1);

  const names = near.filter((field) => !codes.includes(field) && !field.readOnly);
  const looksLikeName = (field: HTMLInputElement): boolean => field.type === 'email' || says('user', hintsOf(field));
  const heading = `${location.href} ${document.title} ${document.querySelector('h1, h2')?.textContent}`;
  // A lone mail field is as often a newsletter's, so it takes more to believe that it starts a sign-in.
  const startsSignIn = (field: HTMLInputElement): boolean => {
    const scope = scopeOf(field);
    const about = `${attributes(scope, 'id class action')} ${scope.innerText.slice(0, 300)}`;
    if (!looksLikeName(field) || isForSomethingElse(field) || says('subscription', about)) return false;
    if (fieldsIn(scope).length > 1) return false;
    const goesOn = says('signIn', heading) && says('goOn', purposeOf(field));
    return field.autocomplete.includes('username') || says('signIn', `${about} ${purposeOf(field)}`) || goesOn;
  };
  const before = password ? names.filter((field) => fields.indexOf(field) < fields.indexOf(password)) : [];
  const username = password
    ? (before.findLast(looksLikeName) ?? before.at(-1))
    : names.find((field) => codes.length === 0 && startsSignIn(field));

  const anchor = password ?? codes[0] ?? username;
  const scope = anchor && scopeOf(anchor);
  const submit = anchor && submitOf(anchor);
  const remember = inputs.find(
    (input) =>
      input.type === 'checkbox' && !input.checked && scope && isIn(scope, input) && says('remember', hintsOf(input)),
  );

  const addressOf = (control: HTMLElement): string => control.getAttribute('href') ?? '';
  const signsOut = (control: HTMLElement): boolean => says('signOut', `${captionOf(control)} ${addressOf(control)}`);
  const promiseOf = (control: HTMLElement): number => {
    const caption = captionOf(control);
    if (caption.length > 60 || signsOut(control) || says('sideAction', caption)) return 0;
    if (says('signIn', caption)) return 100 - caption.length;
    if (says('otherForm', caption)) return 0;
    if (says('signIn', `${addressOf(control).split('?')[0]} ${attributes(control, 'id class data-testid')}`)) return 20;
    return says('accountMenu', caption) ? 10 : 0;
  };
  const openers = anchor ? [] : controls.filter((control) => promiseOf(control) > 0);
  openers.sort((a, b) => promiseOf(b) - promiseOf(a)).splice(5);
  const offersProvider = (control: HTMLElement): boolean => {
    const about = `${captionOf(control)} ${addressOf(control).split('?')[0]} ${attributes(control, 'id class')}`;
    const isOther = signsOut(control) || says('device', about) || says('otherForm', captionOf(control));
    return control !== submit && captionOf(control).length <= 100 && says('provider', about) && !isOther;
  };
  const providers = controls.filter((control) => !openers.includes(control) && offersProvider(control)).slice(0, 6);
  openers.push(...providers);
  // A box to tick is terms to accept, which is a person's to do.
  const needsMore = fields.length > 0 || inputs.some((input) => input.required && !input.validity.valid);
  const agreeing = controls.filter(
    (control) => control.matches('button, input') && !providers.includes(control) && says('agree', captionOf(control)),
  );
  const isOfBanner = (control: HTMLElement): boolean => control.closest('[id*=cookie i], [class*=cookie i]') !== null;
  const offered = needsMore ? [] : agreeing.filter((control) => !isOfBanner(control));
  const agree = offered.find((control) => control.closest('form')) ?? offered[0];

  const hasCaptcha = elements.some(
    (element) =>
      element.matches('iframe, img, input, [data-sitekey]:not(button, input)') &&
      says('captcha', attributes(element, 'src id name class alt title')) &&
      !/invisible/.test(attributes(element, 'src data-size')) &&
      (element.hasAttribute('data-sitekey') || isShown(element)) &&
      (!scope || isIn(scope, element)),
  );
  const alerts = elements
    .filter((element) =>
      element.matches(
        '[role=alert], [id*=error i], [class*=error i], [class*=danger], [class*=negative], [class*=invalid]',
      ),
    )
    .filter((element) => isShown(element) && !element.querySelector('input'))
    .map((element) => squeeze(element.innerText))
    .filter((text) => text && text.length < 400);

  const mark = (element: Element | undefined, name: Control): void =>
    element?.setAttribute('data-tooldrop', `${element.getAttribute('data-tooldrop') ?? ''} ${name}`);
  mark(username, 'username');
  mark(password, 'password');
  mark(remember, 'remember');
  mark(submit, 'submit');
  mark(agree, 'agree');
  codes.forEach((box) => mark(box, 'code'));
  openers.forEach((opener, index) => mark(opener, `opener-${index}`));

  return {
    hasUsername: Boolean(username),
    hasPassword: Boolean(password),
    codeBoxes: codes.length,
    hasRemember: Boolean(remember),
    hasSubmit: Boolean(submit),
    openers: openers.map((opener) => `${captionOf(opener)} ${addressOf(opener).split('?')[0]}`.trim()),
    providers: providers.length,
    asksToAgree: Boolean(agree),
    hasCaptcha,
    hasSignOut: allControls.some(signsOut),
    alert: alerts[0] ?? '',
    text: scope ? squeeze((parentOf(scope) ?? scope).innerText.slice(0, 4000)) : pageText,
  };
}
