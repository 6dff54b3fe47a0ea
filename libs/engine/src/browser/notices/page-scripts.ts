// These functions are sent to the page as text, so they can use nothing outside themselves.

/** Patterns, as text. */
export interface NoticeWords {
  topics: string;
  cookies: string;
  refusals: string;
  grants: string;
  settings: string;
}

/** A request for consent. */
export interface Notice {
  /** A `layer` lies over the page, a `wall` stands in its place, and an `inline` one is a part of it. */
  form: 'layer' | 'wall' | 'inline';
  /** The best of its controls. */
  offers?: 'refusal' | 'settings';
  /** That control's caption, and where its form or link leads. */
  caption?: string;
  address?: string;
}

export interface Sought {
  words: NoticeWords;
  /** The document lies in a frame over the page. */
  isFloating: boolean;
  /** Its settings were asked for, which may be long. */
  isOpened: boolean;
}

interface Found {
  holder: Element;
  control?: HTMLElement;
}

type State = Record<symbol, { found?: Found; done: WeakSet<Element>; hasHidden?: boolean } | undefined>;

/** Finds a request for consent by its answers, and keeps its elements for the functions below. */
export function findNotice({ words, isFloating, isOpened }: Sought): { notice?: Notice; hasFloatingFrame: boolean } {
  const longest = isOpened ? 20_000 : 2500;
  const state = ((window as unknown as State)[Symbol.for('tooldrop.notice')] ??= { done: new WeakSet() });
  const test = (kind: keyof NoticeWords, text: string): boolean => new RegExp(words[kind], 'iu').test(text);
  const controlCss = 'button, input[type="submit"], input[type="button"], a, [role="button"]';
  const isSeen = (element: Element): boolean =>
    element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0;
  const lineage = (element: Element): Element[] => {
    const parent = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
    return parent ? [element, ...lineage(parent)] : [element];
  };
  const floats = (element: Element): boolean =>
    element.matches('dialog, [role$="dialog"], [aria-modal="true"], :popover-open') ||
    /fixed|sticky/.test(getComputedStyle(element).position);
  const textIn = (node: Node, without = 'style'): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, ' ') : '';
    if (node.matches(without) || getComputedStyle(node).display === 'none') return '';
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    let text = '';
    for (const child of assigned.length > 0 ? assigned : (node.shadowRoot ?? node).childNodes) {
      if (text.length <= 2 * longest) text += textIn(child, without);
    }
    return text;
  };
  const captionOf = (control: Element): string => {
    const written = control instanceof HTMLInputElement ? control.value : control.textContent;
    const caption = written.trim() || (control.querySelector('slot') ? textIn(control) : control.ariaLabel) || '';
    return caption
      .slice(0, 200)
      .replace(/\s+/g, ' ')
      .replace(/^[^\p{L}]+|[^\p{L}]+$/gu, '');
  };

  const roots: ParentNode[] = [document];
  for (const root of roots)
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  const select = (css: string): HTMLElement[] => roots.flatMap((root) => [...root.querySelectorAll<HTMLElement>(css)]);
  const hasFloatingFrame = select('iframe').some((frame) => isSeen(frame) && lineage(frame).some(floats));
  const captioned = (kind: keyof NoticeWords): HTMLElement[] => {
    const pattern = new RegExp(words[kind], 'iu');
    return select(controlCss).filter((control) => pattern.test(captionOf(control)) && isSeen(control));
  };
  const refusals = captioned('refusals');

  // A list whose rows can be rejected has many, and a notice's are among the first or last.
  const fewOf = (controls: HTMLElement[]): HTMLElement[] => [
    ...new Set([...controls.slice(0, 4), ...controls.slice(-4)]),
  ];
  for (const answer of [...fewOf(refusals), ...fewOf(captioned('grants'))]) {
    const line = lineage(answer);
    if (line.some((each) => state.done.has(each))) continue;
    const holder = line.slice(1, 10).find((each) => test('topics', textIn(each, 'button, [role="button"]')));
    const text = holder && textIn(holder);
    if (!holder || !text || text.length > longest) continue;
    const around = line.slice(line.indexOf(holder));
    // A whole application may be fixed in its window.
    const layer = isFloating
      ? document.body
      : around.filter(floats).findLast((each) => textIn(each).length < text.length + 300);
    const whole = layer ?? holder;
    const isInside = (element: Element): boolean => lineage(element).includes(whole);
    const content =
      'table, select, textarea, input:is(:not([type]), [type="text"], [type="search"], [type="password"])';
    const contents = select(content).filter(isSeen);
    if (!isOpened && contents.some(isInside)) continue;

    const own = refusals.filter(isInside);
    const isWall = !layer && contents.length === 0 && textIn(document.body).length < text.length + 500;
    // What is part of the page may be a record that is there to be rejected, or an application's request for access.
    const isPlain = own.length <= 1 && test('cookies', text) && (isWall || captionOf(answer).includes(' '));
    if (!layer && !isPlain) continue;
    const opensPanel = (control: Element): boolean => !control.matches('a[href]:not([href^="#"]), form *');
    const control = own[0] ?? (layer && captioned('settings').filter(isInside).find(opensPanel));
    state.found = { holder: whole, control };
    const { form, formAction, href } = (control ?? {}) as Partial<HTMLButtonElement & HTMLAnchorElement>;
    const notice: Notice = {
      form: layer ? 'layer' : isWall ? 'wall' : 'inline',
      offers: own[0] ? 'refusal' : control && 'settings',
      caption: control && captionOf(control),
      address: form
        ? control!.hasAttribute('formaction')
          ? formAction
          : new URL(form.getAttribute('action') ?? '', document.baseURI).href
        : href,
    };
    return { notice, hasFloatingFrame };
  }
  return { hasFloatingFrame };
}

export function isInNotice(element: Element): boolean {
  const holder = (window as unknown as State)[Symbol.for('tooldrop.notice')]?.found?.holder;
  let at: Node | null | undefined = element;
  while (at && at !== holder) at = (at as Element).assignedSlot ?? at.parentNode ?? (at as ShadowRoot).host;
  return !!at;
}

/** Not by the mouse, which would take the focus from a field. */
export function useNoticeControl(): void {
  (window as unknown as State)[Symbol.for('tooldrop.notice')]?.found?.control?.click();
}

/** The notice is not met again, and if it lies over the page, not shown. The site is told nothing by this. */
export function putNoticeAway(isLayer: boolean): void {
  const state = (window as unknown as State)[Symbol.for('tooldrop.notice')];
  const holder = state?.found?.holder as HTMLElement | undefined;
  if (!state || !holder) return;
  state.done.add(holder);
  if (!isLayer) return;
  state.hasHidden = true;
  for (const dialog of [holder, ...holder.querySelectorAll('dialog')])
    if (dialog instanceof HTMLDialogElement) dialog.close();
  holder.style.setProperty('display', 'none', 'important');
}

/** The text of the dialog or banner that the control is in, if any. */
export function textOfLayer(control: Element): string | undefined {
  for (let at: Element | undefined = control; at; at = at.parentElement ?? (at.parentNode as ShadowRoot).host) {
    const floats = at.matches('dialog, [role$="dialog"]') || /fixed|sticky/.test(getComputedStyle(at).position);
    if (floats) return ((at as HTMLElement).innerText || (at.shadowRoot?.textContent ?? '')).slice(0, 2500);
  }
  return undefined;
}

/**
 * Takes the dialogs and banners that keep a person from the element out of the way, without answering them, until
 * `putBack`. A cover without a control is a sign that the page is busy, and stays; so does a sign-in. True if any went.
 */
export function uncover(element: Element): boolean {
  const kept = window as unknown as Record<symbol, Animation[] | undefined>;
  const lineage = (of: Element): Element[] => {
    const parent = of.assignedSlot ?? of.parentElement ?? (of.parentNode as ShadowRoot | null)?.host;
    return parent ? [of, ...lineage(parent)] : [of];
  };
  const own = new Set(lineage(element));
  const has = (root: Element | ShadowRoot, css: string): boolean =>
    [root, ...root.querySelectorAll('*')].some(
      (each) => each instanceof Element && (each.matches(css) || (each.shadowRoot && has(each.shadowRoot, css))),
    );
  const layerAt = (x: number, y: number): Element | undefined => {
    let top = document.elementFromPoint(x, y);
    for (let inner; (inner = top?.shadowRoot?.elementFromPoint(x, y)) && inner !== top;) top = inner;
    return (top ? lineage(top) : []).findLast(
      (each) =>
        !own.has(each) &&
        (each.matches('dialog, [role$="dialog"]') || /fixed|sticky/.test(getComputedStyle(each).position)),
    );
  };
  const asks = (layer?: Element): boolean => !!layer && has(layer, 'button, a, iframe, [role="button"], input');

  (element as Element & { scrollIntoViewIfNeeded(): void }).scrollIntoViewIfNeeded();
  let hasNotice = (window as unknown as State)[Symbol.for('tooldrop.notice')]?.hasHidden === true;
  let hasMoved = false;
  for (let round = 0; round < 5; round++) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const cover = layerAt(x + width / 2, y + height / 2);
    const inert = [...own].filter((each) => each.hasAttribute('inert'));
    if (!cover && inert.length === 0) break;
    const middle = layerAt(innerWidth / 2, innerHeight / 2);
    if ([cover, middle].some((layer) => layer && has(layer, 'input[type="password"]'))) break;
    hasNotice ||= asks(cover) || asks(middle) || asks(layerAt(innerWidth / 2, innerHeight - 20));
    if (!hasNotice) break;
    hasMoved = true;
    for (const each of inert) each.removeAttribute('inert');
    for (const layer of [cover, middle]) {
      if (!layer) continue;
      const dialogs = [layer, ...(layer.shadowRoot ?? layer).querySelectorAll('dialog')];
      for (const dialog of dialogs) if (dialog.matches('dialog:modal')) (dialog as HTMLDialogElement).close();
      // An animation leaves the document as it is.
      const away = { visibility: 'hidden', clipPath: 'inset(50%)' };
      (kept[Symbol.for('tooldrop.uncovered')] ??= []).push(layer.animate([away, away], 60_000));
    }
  }
  return hasMoved;
}

export function putBack(): void {
  const kept = window as unknown as Record<symbol, Animation[] | undefined>;
  for (const animation of kept[Symbol.for('tooldrop.uncovered')]?.splice(0) ?? []) animation.cancel();
}

/** Notes whether the page's latest alert or question was its reply to a click or a key. */
export function watchDialogs(): void {
  for (const name of ['alert', 'confirm'] as const) {
    const show = new Proxy(window[name], {
      apply(native, _, parameters: unknown[]): unknown {
        const isReply = /^(click|submit|key)/.test(window.event?.type ?? '');
        Reflect.set(window, Symbol.for('tooldrop.isReply'), isReply);
        return Reflect.apply(native, window, parameters);
      },
    });
    Reflect.set(window, name, show);
  }
}

export function wasReply(): boolean {
  return Reflect.get(window, Symbol.for('tooldrop.isReply')) === true;
}
