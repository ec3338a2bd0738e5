/** Makes a function of an object, such as a compilation for a structure, run once for each object and key. */
export function cached<Owner extends object, Key extends (string | number | boolean)[], Value>(
  compute: (owner: Owner, ...key: Key) => Value,
): (owner: Owner, ...key: Key) => Value {
  const caches = new WeakMap<Owner, Map<string, Value>>();
  return (owner, ...key) => {
    const cache = caches.get(owner) ?? new Map<string, Value>();
    const name = key.join();
    if (!cache.has(name)) caches.set(owner, cache.set(name, compute(owner, ...key)));
    return cache.get(name) as Value;
  };
}

/** The same for what belongs to no object, and so is kept for good. */
export function cachedForGood<Key extends (string | number | boolean)[], Value>(
  compute: (...key: Key) => Value,
): (...key: Key) => Value {
  const lookUp = cached((_: object, ...key: Key) => compute(...key));
  return (...key) => lookUp(compute, ...key);
}
