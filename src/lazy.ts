/** Node calls this to print an object. Without it, it would show the word Getter in the place of a value. */
const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/**
 * Makes a function that adds fields to a result, which are computed together when one is first read. All results share
 * their getters, since a getter of its own would keep a result's data alive until a full garbage collection.
 */
export function lazyFields<Fields extends object>(
  ...names: (keyof Fields)[]
): <Result extends object>(result: Result, compute: () => Fields) => Result & Fields {
  const getters = names.map((name) => ({
    enumerable: true,
    get(this: { [INSPECT](): Fields }) {
      return this[INSPECT]()[name];
    },
  }));
  return (result, compute) => {
    const ready = { ...result };
    let whole: object | undefined;
    const read = (): object => {
      whole ??= { ...ready, ...compute() };
      return whole;
    };
    Object.defineProperty(result, INSPECT, { value: read });
    for (const [k, name] of names.entries()) Object.defineProperty(result, name, getters[k]);
    return result as typeof result & Fields;
  };
}
