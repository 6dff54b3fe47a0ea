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

/** Remembers a result for as long as its object lives. Pages are never changed once parsed. */
export function memoizeWeakly<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const results = new WeakMap<K, T>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) results.set(key, (result = compute(key)));
    return result;
  };
}
