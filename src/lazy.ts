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

/** Makes each field that holds an error throw it when it is read. */
export function throwingWhenRead<Result extends object>(
  result: Result,
): { [Key in keyof Result]: Exclude<Result[Key], Error> } {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(result))) {
    const get = (): never => {
      throw value;
    };
    if (value instanceof Error) Object.defineProperty(result, name, { get });
  }
  return result as ReturnType<typeof throwingWhenRead<Result>>;
}
