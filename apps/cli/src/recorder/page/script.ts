import type { Gesture } from '../types.js';
import {
  controlAt,
  cssOf,
  isTypedInto,
  labelOf,
  pickOf,
  roleOf,
  selectorsOf,
  shownText,
  tidy,
  wayIntoFrame,
} from './elements.js';

// The functions here run in the site's pages, as text, with these two and those of `elements.ts` in scope.
declare const isPicking: boolean;
declare function tell(sighting: string): void;

/** Whether a field takes a password, a one-time code or a card's details. A password that is being shown still is one. */
function secretTest(): (element: Element) => boolean {
  const wasPassword = new WeakSet<Node>();
  const note = (changes: MutationRecord[]): void => {
    for (const { target, oldValue } of changes) if (oldValue?.toLowerCase() === 'password') wasPassword.add(target);
  };
  const observer = new MutationObserver(note);
  const observe = (root: Node): void =>
    observer.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
  observe(document);
  // An observer of the document does not see into shadow roots.
  addEventListener(
    'pointerdown',
    (event) =>
      event
        .composedPath()
        .filter((each) => each instanceof ShadowRoot)
        .forEach(observe),
    true,
  );

  const words =
    /passw|passphrase|passcode|kennwort|mot de passe|contraseña|(?<![a-z])(pass|pwd|t?otp|2fa|mfa|cvc|cvv)(?![a-z])|one-time|cc-(number|csc|exp)|(verification|authentication|security)[\s_-]?code/i;
  return (element) => {
    if (!(element instanceof HTMLInputElement) || !isTypedInto(element)) return false;
    note(observer.takeRecords());
    if (element.type === 'password') wasPassword.add(element);
    const isMasked = /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
    const names = [element.getAttribute('autocomplete'), element.name, element.id, labelOf(element)].join(' ');
    return wasPassword.has(element) || isMasked || words.test(names);
  };
}

/** Listens before the page's own scripts do, and only to what the user does. */
function listen<Type extends keyof WindowEventMap>(
  type: Type,
  hear: (event: WindowEventMap[Type], path: Element[]) => void,
): void {
  const listener = (event: WindowEventMap[Type]): void => {
    const path = event.composedPath().filter((target) => target instanceof Element);
    if (event.isTrusted && path.length > 0) hear(event, path);
  };
  addEventListener(type, listener, true);
}

function watchActions(say: (gesture: Gesture) => void, isSecret: (element: Element) => boolean): void {
  const click = (control: Element | undefined): void => {
    if (!control || control instanceof HTMLSelectElement || control instanceof HTMLOptionElement || isSecret(control))
      return;
    say({ kind: 'click', selectors: selectorsOf(control), label: labelOf(control), isField: isTypedInto(control) });
  };
  // By the time of the click, a menu may have opened over the control.
  listen('pointerdown', ({ button }, path) => {
    const control = controlAt(path);
    const labelled = control instanceof HTMLLabelElement ? control.control : null;
    const isShown =
      labelled?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && labelled.clientWidth > 4;
    if (!isPicking && button === 0) click(isShown ? labelled! : control);
  });
  listen('input', (_, [field]) => {
    if (isSecret(field!)) return say({ kind: 'secret', name: (field as HTMLInputElement).name });
    if (!(field instanceof HTMLSelectElement || isTypedInto(field!))) return;
    const typed = 'value' in field ? field.value : field.innerText;
    const value = field instanceof HTMLSelectElement ? tidy(field.selectedOptions[0]?.label) : String(typed);
    say({
      kind: 'change',
      selectors: selectorsOf(field),
      label: labelOf(field) || (field.getAttribute('name') ?? ''),
      value,
    });
  });
  listen('keydown', ({ key, isComposing }, path) => {
    const target = path[0]!;
    if (isPicking || isComposing || isSecret(target)) return;
    if (target instanceof HTMLInputElement && isTypedInto(target)) {
      const steersList = /^(text|search)$/.test(target.type) && /^(Arrow(Up|Down)|Escape)$/.test(key);
      if (key === 'Enter' || steersList) say({ kind: 'key', key });
    } else if (!isTypedInto(target) && (key === 'Enter' || (key === ' ' && target.localName !== 'a'))) {
      if (key === 'Enter' && target.matches('[type=checkbox], [type=radio]')) say({ kind: 'key', key });
      else click(controlAt([target]));
    }
  });
  listen('keyup', ({ key }, [target]) => key.startsWith('Arrow') && target!.matches('[type=radio]') && click(target));
  const { navigation } = globalThis as { navigation?: EventTarget };
  navigation?.addEventListener('navigate', (event) => {
    const { navigationType, userInitiated, destination } = event as NavigateEvent;
    if (navigationType === 'traverse' && userInitiated && destination.sameDocument && window === top)
      say({ kind: 'traverse', to: destination.url });
  });
}

/** While values are picked, the page gets no clicks. Marks are animations, which leave the document as it is. */
function watchPicks(say: (gesture: Gesture) => void, isSecret: (element: Element) => boolean): void {
  const mark = (element: Element, outline: string): Animation =>
    element.animate(
      { outline: [outline, outline], outlineOffset: ['-1px', '-1px'] },
      { fill: 'forwards', duration: 1 },
    );
  let hover: Animation | undefined;
  listen('pointerout', () => hover?.cancel());
  listen('pointerover', (_, [target]) => void (hover = isPicking ? mark(target!, '2px dashed #2563eb') : undefined));
  for (const type of ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'dblclick', 'auxclick'] as const) {
    listen(type, (event) => isPicking && event.stopImmediatePropagation());
  }
  listen('click', (event, [target]) => {
    if (!isPicking) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const pick = isSecret(target!) ? undefined : pickOf(target!);
    if (!pick?.text) return;
    hover?.cancel();
    mark(target!, '2px solid #16a34a').persist();
    say({ kind: 'pick', pick });
  });
}

function watch(): void {
  const isSecret = secretTest();
  const say = (gesture: Gesture): void => {
    const asksForSecret = [...document.querySelectorAll('input')].some(
      (field) => field.checkVisibility() && isSecret(field),
    );
    const url = wayIntoFrame() ? top!.location.href : '';
    tell(JSON.stringify({ ...gesture, url, asksForSecret }));
  };
  watchActions(say, isSecret);
  watchPicks(say, isSecret);
  say({ kind: 'ready' });
}

const FUNCTIONS = [
  tidy,
  shownText,
  isTypedInto,
  labelOf,
  roleOf,
  cssOf,
  wayIntoFrame,
  selectorsOf,
  controlAt,
  pickOf,
  secretTest,
  listen,
  watchActions,
  watchPicks,
  watch,
];

export const PAGE_SCRIPT = `var isPicking = false;\n${FUNCTIONS.join('\n')}\nwatch();`;
