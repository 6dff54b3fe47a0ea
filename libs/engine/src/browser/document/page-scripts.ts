// These functions are sent to the page as text, so they can use nothing outside themselves.

export interface PageActivity {
  readyState: DocumentReadyState;
  /** Since the DOM last changed; 0 while a navigation or a timer that an action started is due. */
  quietMs: number;
  /** Since the DOM last changed. */
  unchangedMs: number;
  /** Since a click or the sending of a form, whose navigation may not have begun yet. */
  untouchedMs: number;
  /** The DOM has changed since the page was last used, and since the last answer to its scripts. */
  hasResponded: boolean;
  /** Until a timer, a frame or anything else that the page has set going may call back. */
  dueInMs: number;
}

type Probed = Record<symbol, (() => Omit<PageActivity, 'readyState' | 'dueInMs'>) | undefined>;

export function watchActivity(): void {
  let changedAt = performance.now();
  let dueAt = changedAt;
  let leavingUntil = 0;
  let touchedAt = -Infinity;
  const timers = new Map<unknown, number>();

  const observer = new MutationObserver(() => (changedAt = performance.now()));
  const attributeFilter = ['class', 'hidden', 'disabled', 'aria-busy', 'href'];
  const observe = (root: Node): void =>
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter });
  observe(document);
  // A closed root could be neither read nor used. Another origin's frame is left as it is.
  const isPartOfPage = [...location.ancestorOrigins].every((each) => each === origin);
  Element.prototype.attachShadow = new Proxy(Reflect.get(Element.prototype, 'attachShadow'), {
    apply(attach, host, [options]: [ShadowRootInit]): ShadowRoot {
      const root = Reflect.apply(attach, host, [isPartOfPage ? { ...options, mode: 'open' } : options]);
      observe(root);
      return root;
    },
  });

  // The page knows of a navigation before the network does.
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener('navigate', () => (leavingUntil = performance.now() + 1000));
  for (const end of ['navigatesuccess', 'navigateerror']) navigation?.addEventListener(end, () => (leavingUntil = 0));
  for (const type of ['click', 'submit']) window.addEventListener(type, () => (touchedAt = performance.now()), true);

  // A new document is itself the effect of what led to it.
  let promptedAt = -Infinity;
  const prompt = (): number => (promptedAt = performance.now());
  for (const type of ['click', 'keydown', 'input', 'change']) window.addEventListener(type, prompt, true);
  Reflect.set(window, Symbol.for('tooldrop.prompt'), prompt);
  const noteAnswers = (entries: PerformanceEntryList): void => {
    for (const { initiatorType, responseEnd } of entries as PerformanceResourceTiming[])
      if (/^(fetch|xmlhttprequest)$/.test(initiatorType)) promptedAt = Math.max(promptedAt, responseEnd);
  };
  const answers = new PerformanceObserver((list) => noteAnswers(list.getEntries()));
  answers.observe({ type: 'resource' });

  // A short timer set by a click's handler is usually a debounce: the work is yet to come.
  window.setTimeout = new Proxy(window.setTimeout.bind(window), {
    apply(start, self, parameters: unknown[]): unknown {
      const id: unknown = Reflect.apply(start, self, parameters);
      const delay = Number(parameters[1]);
      if (delay <= 500 && ['click', 'change', 'submit', 'scroll'].includes(window.event?.type ?? '')) {
        timers.set(id, performance.now() + delay);
      }
      return id;
    },
  });
  window.clearTimeout = new Proxy(window.clearTimeout.bind(window), {
    apply(clear, self, parameters: unknown[]): unknown {
      timers.delete(parameters[0]);
      return Reflect.apply(clear, self, parameters);
    },
  });

  (window as unknown as Probed)[Symbol.for('tooldrop.activity')] = () => {
    const now = performance.now();
    for (const [id, at] of timers) {
      dueAt = Math.max(dueAt, Math.min(at, now));
      if (at < now) timers.delete(id);
    }
    const isLeaving = leavingUntil > now;
    noteAnswers(answers.takeRecords());
    return {
      quietMs: isLeaving ? 0 : now - Math.max(changedAt, dueAt),
      unchangedMs: now - changedAt,
      untouchedMs: isLeaving ? 0 : now - touchedAt,
      hasResponded: changedAt >= promptedAt,
    };
  };
}

export function noteSharedWorkers(): void {
  const scripts = new Set<string>();
  (window as unknown as Record<symbol, unknown>)[Symbol.for('tooldrop.sharedWorkers')] = scripts;
  window.SharedWorker = new Proxy(window.SharedWorker, {
    construct(Kind, parameters: [string | URL], Target): object {
      const worker = Reflect.construct(Kind, parameters, Target) as object;
      scripts.add(new URL(parameters[0], document.baseURI).href);
      return worker;
    },
  });
}

export function isSharedWorker(url: string): boolean {
  const noted = window as unknown as Record<symbol, Set<string> | undefined>;
  return noted[Symbol.for('tooldrop.sharedWorkers')]?.has(url) ?? false;
}

export function readActivity(): PageActivity {
  const still = { quietMs: 1e9, unchangedMs: 1e9, untouchedMs: 0, hasResponded: false };
  const activity = (window as unknown as Probed)[Symbol.for('tooldrop.activity')]?.() ?? still;
  // Nobody scrolls to the site's own frames, which may have the rows.
  for (const frame of document.querySelectorAll<HTMLIFrameElement>('iframe[loading="lazy" i]')) {
    if (!frame.src.startsWith(`${location.origin}/`)) continue;
    frame.loading = 'eager';
    activity.quietMs = 0;
  }
  const dueInMs = (Reflect.get(window, Symbol.for('tooldrop.dueInMs')) as (() => number) | undefined)?.() ?? 0;
  return { readyState: document.readyState, ...activity, dueInMs };
}

/** Resolves once the page has no work left to run, or after `limitMs`. Gives whether its DOM changed meanwhile. */
export async function outwaitWork(limitMs: number): Promise<boolean> {
  let hasChanged = false;
  const observer = new MutationObserver(() => (hasChanged = true));
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  // Not an idle callback, which after a click waits for a frame that a headless page may never draw.
  const lastInLine = scheduler.postTask(() => undefined, { priority: 'background' });
  let timer: number | undefined;
  await Promise.race([lastInLine, new Promise((resolve) => (timer = window.setTimeout(resolve, limitMs)))]);
  clearTimeout(timer);
  observer.disconnect();
  return hasChanged;
}

/** What would open a new window opens in this one, where it is guarded and recorded. */
export function keepInOneWindow(): void {
  if ([...location.ancestorOrigins].some((each) => each !== origin)) return;
  const hasFrame = (parent: Window, name: string): boolean => {
    try {
      const roots: ParentNode[] = [parent.document];
      for (const root of roots)
        for (const each of root.querySelectorAll('*')) if (each.shadowRoot) roots.push(each.shadowRoot);
      const frames = roots.flatMap((root) => [...root.querySelectorAll<HTMLIFrameElement>('iframe, frame')]);
      return frames.some((frame) => frame.name === name || hasFrame(frame.contentWindow!, name));
    } catch {
      // Another origin's document.
      return false;
    }
  };
  const isOpen = (target: string): boolean => /^_(self|parent|top)$/i.test(target) || hasFrame(window.top!, target);
  for (const type of ['click', 'submit']) {
    window.addEventListener(
      type,
      (event) => {
        const opener = event.composedPath().find((each) => each instanceof Element && each.matches('a, area, form'));
        const target =
          (opener as Element | undefined)?.getAttribute('target') ?? document.querySelector('base')?.target;
        if (target && !isOpen(target)) (opener as Element | undefined)?.setAttribute('target', '_top');
      },
      true,
    );
  }
  const open = window.open.bind(window);
  window.open = (url, target) => {
    if (target && isOpen(target)) return open(url, target);
    if (url && window.event?.isTrusted && /^(click|mouse|pointer|key|submit)/.test(window.event.type)) {
      window.top!.location.assign(new URL(url, document.baseURI));
    }
    return null;
  };
}

/** What is sent while a page closes escapes the page's own interception. */
export function dropBeacons(): void {
  navigator.sendBeacon = () => true;
  window.fetch = new Proxy(window.fetch.bind(window), {
    apply: (send, self, parameters: [unknown, RequestInit?]): unknown =>
      parameters[1]?.keepalive && !/^(get)?$/i.test(parameters[1].method ?? '')
        ? Promise.resolve(new Response(null, { status: 204 }))
        : Reflect.apply(send, self, parameters),
  });
}

/** The window, and the largest box that scrolls by itself: to the end, or by a share of what it shows. False if neither moved. */
export function scrollDown(share?: number): boolean {
  const elements = [...document.querySelectorAll('body, body *')];
  for (const { shadowRoot } of elements)
    for (const each of shadowRoot?.querySelectorAll('*') ?? []) elements.push(each);
  const boxes = elements.filter(
    (box) => box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY),
  );
  boxes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
  const moved = [document.scrollingElement, boxes[0]].map((box) => {
    if (!box) return false;
    const top = box.scrollTop;
    box.scrollTo({ top: share ? top + box.clientHeight * share : box.scrollHeight, behavior: 'instant' });
    return box.scrollTop > top;
  });
  if (moved.includes(true)) (Reflect.get(window, Symbol.for('tooldrop.prompt')) as (() => void) | undefined)?.();
  return moved.includes(true);
}

/** False if the page is not the site's, whose storage then cannot be reached. */
export function resetStorage({
  site,
  values,
  tabKeys,
}: {
  site: string;
  values: Record<string, string>;
  tabKeys: string[];
}): boolean {
  if (location.origin !== site) return false;
  sessionStorage.clear();
  localStorage.clear();
  for (const [name, value] of Object.entries(values))
    (tabKeys.includes(name) ? sessionStorage : localStorage).setItem(name, value);
  return true;
}

/** The page's local and session storage, if it is the site's. */
export function readStorage(site: string): Record<'lasting' | 'ofTab', Record<string, string>> | undefined {
  const copy = (storage: Storage): Record<string, string> => Object.fromEntries(Object.entries<string>(storage));
  return location.origin === site ? { lasting: copy(localStorage), ofTab: copy(sessionStorage) } : undefined;
}

/** Session storage ends with its tab, so each new one is given it. */
export function fillTabStorage({ site, values }: { site: string; values: [string, string][] }): void {
  if (location.origin !== site) return;
  for (const [name, value] of values) if (sessionStorage.getItem(name) === null) sessionStorage.setItem(name, value);
}
