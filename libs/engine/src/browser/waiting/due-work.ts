// These functions are sent to the page as text, so they can use nothing outside themselves.

/** Keeps track of what a page has arranged to do later. `readActivity` asks it how long that is off. */
export function watchDueWork(): void {
  type Native = (...parameters: unknown[]) => unknown;
  /** Something was set going that may call back at any time, and without a request that the tab sees. */
  let isUnforeseeable = false;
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
  for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming'])
    wrap(WebAssembly, name, noting);
  wrap(IDBFactory.prototype, 'open', noting);
  wrap(AbortSignal, 'timeout', noting);
  wrap(Reflect.getPrototypeOf(scheduler)!, 'postTask', {
    apply(post, self, parameters: [unknown, { delay?: number }?]): unknown {
      isUnforeseeable ||= Boolean(parameters[1]?.delay);
      return Reflect.apply(post, self, parameters);
    },
  });

  Reflect.set(window, Symbol.for('tooldrop.dueInMs'), (): number => {
    const isMoving = document.getAnimations().some(({ playState }) => playState === 'running');
    if (isUnforeseeable || isMoving || document.fonts.status === 'loading') return 0;
    let first = Infinity;
    for (const schedule of schedules) for (const at of schedule.values()) first = Math.min(first, at);
    return first - performance.now();
  });
}
