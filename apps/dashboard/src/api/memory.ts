// What a person has typed, kept in this browser for as long as the session lasts.
const PREFIX = 'tooldrop-memory:';

export function recall<T>(name: string): T | undefined {
  try {
    return (JSON.parse(localStorage.getItem(PREFIX + name) ?? 'null') as T | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Without a value, or without room for it, the earlier one is forgotten. */
export function remember(name: string, value: unknown): void {
  localStorage.removeItem(PREFIX + name);
  try {
    if (value !== undefined) localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The form still holds it.
  }
}

export function forgetAll(): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
}

/** A link can sign one person in over another. */
export function keepOnlyFor(userId: string): void {
  if ((recall('person') ?? userId) !== userId) forgetAll();
  if (recall('person') === undefined) remember('person', userId);
}
