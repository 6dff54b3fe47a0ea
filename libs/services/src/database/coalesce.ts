/**
 * Runs `task` one at a time. Each call resolves after a run that began later than the call, so it sees every earlier
 * change; calls that arrive during a run share the next one.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let latest: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    if (!next) {
      next = latest.then(() => {
        next = undefined;
        return task();
      });
      latest = next.catch(() => undefined);
    }
    return next;
  };
}
