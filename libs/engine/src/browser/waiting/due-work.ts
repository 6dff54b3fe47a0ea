// These functions are sent to the page as text, so they can use nothing outside themselves.

/**
 * Keeps track of what a page has arranged to do later. `readActivity` asks it how long that is off. No list of such
 * ways is whole, so this can only keep a wait from ending early, and never shows that it may.
 */
export function watchDueWork(): void {
  type Native = (...parameters: unknown[]) => unknown;
  /** Something was set going that may call back at any time, and without a request that the tab sees. */
  // A sandboxed document tells of no navigation.
  let isUnforeseeable = origin === 'null';
  /** Promises of the browser's own, such as a digest's or a cache's. */
  let unsettled = 0;
  const schedules: Map<unknown, number>[] = [];
  const wrap = (owner: object, name: string, handler: ProxyHandler<Native>): void => {
    const native = Reflect.get(owner, name) as Native | undefined;
    if (native) Reflect.set(owner, name, new Proxy(native, handler));
  };

  const track = (starts: string[], stops: string[], hasDelay: boolean): void => {
    const dueAt = new Map<unknown, number>();
    schedules.push(dueAt);
    for (const name of starts) {
      wrap(window, name, {
        apply(start, self, [callback, ...rest]: unknown[]): unknown {
          if (typeof callback !== 'function') {
            isUnforeseeable = true;
            return Reflect.apply(start, self, [callback, ...rest]);
          }
          const next = (): number => performance.now() + ((hasDelay && Number(rest[0])) || 0);
          const id: unknown = Reflect.apply(start, self, [
            function (this: unknown, ...parameters: unknown[]): unknown {
              if (name === 'setInterval') dueAt.set(id, next());
              else dueAt.delete(id);
              return Reflect.apply(callback, this, parameters);
            },
            ...rest,
          ]);
          dueAt.set(id, next());
          return id;
        },
      });
    }
    for (const name of stops) {
      wrap(window, name, {
        apply(stop, self, parameters: unknown[]): unknown {
          dueAt.delete(parameters[0]);
          return Reflect.apply(stop, self, parameters);
        },
      });
    }
  };
  track(['setTimeout', 'setInterval'], ['clearTimeout', 'clearInterval'], true);
  track(['requestAnimationFrame'], ['cancelAnimationFrame'], false);
  track(['requestIdleCallback'], ['cancelIdleCallback'], false);

  const noting: ProxyHandler<Native> = {
    construct(Kind, parameters, Target): object {
      isUnforeseeable = true;
      return Reflect.construct(Kind, parameters, Target) as object;
    },
    apply(use, self, parameters): unknown {
      isUnforeseeable = true;
      return Reflect.apply(use, self, parameters);
    },
  };
  for (const name of ['Worker', 'SharedWorker', 'WebSocket', 'EventSource', 'RTCPeerConnection'])
    wrap(window, name, noting);
  for (const name of ['BroadcastChannel', 'FileReader', 'WebTransport']) wrap(window, name, noting);
  for (const name of ['back', 'forward', 'go']) wrap(History.prototype, name, noting);
  wrap(Document.prototype, 'startViewTransition', noting);
  for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming'])
    wrap(WebAssembly, name, noting);
  wrap(IDBFactory.prototype, 'open', noting);
  for (const name of ['getCurrentPosition', 'watchPosition']) wrap(Geolocation.prototype, name, noting);
  wrap(AbortSignal, 'timeout', noting);
  wrap(Reflect.getPrototypeOf(scheduler)!, 'postTask', {
    apply(post, self, parameters: [unknown, { delay?: number }?]): unknown {
      isUnforeseeable ||= Boolean(parameters[1]?.delay);
      return Reflect.apply(post, self, parameters);
    },
  });

  const counting: ProxyHandler<Native> = {
    apply(use, self, parameters): unknown {
      const result = Reflect.apply(use, self, parameters);
      if (!(result instanceof NativePromise)) return result;
      unsettled++;
      return result.finally(() => unsettled--);
    },
  };
  const NativePromise = Promise;
  const promising = `Blob Cache CacheStorage CookieStore CredentialsContainer FontFace LockManager MediaDevices Navigator
    NavigatorUAData OfflineAudioContext Permissions ReadableStream ReadableStreamDefaultReader Response
    ServiceWorkerContainer StorageManager SubtleCrypto`;
  for (const kind of promising.split(/\s+/)) {
    const { prototype = {} } = (Reflect.get(window, kind) ?? {}) as { prototype?: object };
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype)))
      if (typeof value === 'function' && name !== 'constructor') wrap(prototype, name, counting);
  }
  wrap(window, 'createImageBitmap', counting);
  wrap(HTMLImageElement.prototype, 'decode', counting);

  // A script is compiled in the background after it has arrived. An element tells when that is over, and `import()` does not.
  const COMPILING_MS = 100;
  const arrivedAt = new Map<string, number>();
  const noteArrivals = (entries: PerformanceEntryList): void => {
    for (const { name, initiatorType, responseEnd } of entries as PerformanceResourceTiming[])
      if (/script|link|other/.test(initiatorType)) arrivedAt.set(name, responseEnd);
  };
  const arrivals = new PerformanceObserver((list) => noteArrivals(list.getEntries()));
  arrivals.observe({ type: 'resource' });
  const noteLoaded = ({ target }: Event): void => {
    noteArrivals(arrivals.takeRecords());
    arrivedAt.delete((target as HTMLScriptElement).src ?? (target as HTMLLinkElement).href);
  };
  document.addEventListener('load', noteLoaded, true);
  const mayBeCompiling = (): boolean => {
    noteArrivals(arrivals.takeRecords());
    return [...arrivedAt.values()].some((at) => performance.now() - at < COMPILING_MS);
  };

  // A document does not list the animations in its shadow roots.
  const roots: WeakRef<DocumentOrShadowRoot>[] = [new WeakRef(document)];
  wrap(Element.prototype, 'attachShadow', {
    apply(attach, host, parameters): unknown {
      const root = Reflect.apply(attach, host, parameters) as ShadowRoot;
      roots.push(new WeakRef(root));
      return root;
    },
  });
  const isAnimated = (root: WeakRef<DocumentOrShadowRoot>): boolean =>
    root
      .deref()
      ?.getAnimations()
      .some(({ playState }) => playState === 'running') ?? false;
  // Smooth scrolling is no animation to the document.
  let isScrolling = false;
  for (const type of ['scroll', 'scrollend'])
    window.addEventListener(type, () => (isScrolling = type === 'scroll'), true);

  Reflect.set(window, Symbol.for('tooldrop.dueInMs'), (): number => {
    if (isUnforeseeable || unsettled > 0 || document.fonts.status === 'loading' || mayBeCompiling()) return 0;
    if (isScrolling || roots.some(isAnimated)) return 0;
    let first = Infinity;
    for (const schedule of schedules) for (const at of schedule.values()) first = Math.min(first, at);
    return first - performance.now();
  });
}

/**
 * Lets the page draw a frame, and run whatever that and its earlier doings have lined up. Gives how long that took, or
 * `Infinity` if it is not done after `limitMs`.
 */
export function outwaitFrame(limitMs: number): Promise<number> {
  const startedAt = performance.now();
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(Infinity), limitMs);
    const end = (): void => {
      clearTimeout(timer);
      resolve(performance.now() - startedAt);
    };
    requestAnimationFrame(() => void scheduler.postTask(end, { priority: 'background' }));
  });
}
