/** Remembers the results for the latest `capacity` keys. */
export function memoize<T>(compute: (key: string) => T, capacity = 5000): (key: string) => T {
  const results = new Map<string, T>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      result = compute(key);
      if (results.size >= capacity) results.delete(results.keys().next().value as string);
      results.set(key, result);
    }
    return result;
  };
}

/** An object with room for what is remembered about it. */
export interface Memos {
  memos: unknown[] | undefined;
}

/** For an object that has been changed. */
export function forget(object: object): void {
  if ('memos' in object) object.memos = undefined;
}

let kinds = 0;

/**
 * Remembers a result for as long as its object lives. A WeakMap whose value refers to its key would keep the whole
 * page until a full collection, so nodes hold their own results.
 */
export function memoizeWeakly<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const kind = kinds++;
  const results = new WeakMap<K, T>();
  return (key) => {
    if ('memos' in key) return (((key as Memos).memos ??= [])[kind] ??= compute(key)) as T;
    let result = results.get(key);
    if (result === undefined) results.set(key, (result = compute(key)));
    return result;
  };
}
