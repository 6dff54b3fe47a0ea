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

/** An object has only a few, and a chain of them is far smaller than a list or a table. */
interface Memo {
  compute: unknown;
  result: unknown;
  next: Memo | undefined;
}

/** An object with room for what is remembered about it. */
export interface Memos {
  memos: Memo | undefined;
}

/** For an object that has been changed. */
export function forget(object: object): void {
  if ('memos' in object) object.memos = undefined;
}

function recalled<K, T>(key: K & Memos, compute: (key: K) => T): T {
  for (let memo = key.memos; memo; memo = memo.next) if (memo.compute === compute) return memo.result as T;
  const result = compute(key);
  key.memos = { compute, result, next: key.memos };
  return result;
}

/**
 * Remembers a result for as long as its object lives. A WeakMap whose value refers to its key would keep the whole
 * page until a full collection, so nodes hold their own results.
 */
export function memoizeWeakly<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const results = new WeakMap<K, T>();
  return (key) => {
    if ('memos' in key) return recalled(key as K & Memos, compute);
    let result = results.get(key);
    if (result === undefined) results.set(key, (result = compute(key)));
    return result;
  };
}
