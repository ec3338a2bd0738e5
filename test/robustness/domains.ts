// What the manual allows in each place of a call. A value outside it must be refused. One inside it may still be
// refused, as where it is past a limit or breaks a theorem's conditions.
const finite = (value) => Number.isFinite(value);
const positive = (value) => finite(value) && value > 0;
const probability = (value) => positive(value) && value < 1;
const wholeFrom = (least) => (value) => Number.isInteger(value) && value >= least;
const extendedReal = (value) => typeof value === "number" && !Number.isNaN(value);
const cell = (value) => finite(value) || typeof value === "boolean";
const text = (value) => typeof value === "string";
const never = () => false;

// Of the lists and objects that are tried, only the empty ones hold nothing wrong.
const emptyList = (value) => Array.isArray(value) && value.length === 0;
const emptyObject = (value) =>
  Object.prototype.toString.call(value) === "[object Object]" && Object.keys(value).length === 0;

const anyOf =
  (...domains) =>
  (value) =>
    domains.some((domain) => domain(value));
const omitted = (value) => value === undefined;
const optional = (...domains) => anyOf(omitted, ...domains);
const options = optional((value) => value === null, emptyObject);

/** By the end of a place's path. The first that matches applies. */
const DOMAINS = [
  [/\.(alpha|assurance)$/, optional(probability)],
  [/\.(power|probabilities\.0)$/, probability],
  [/\.(cash|concentration|delta|epsilon|learningRate|r|tau|tolerance)$/, optional(positive)],
  [/\.threshold$/, optional((value) => finite(value) && value > 1)],
  [/\.design$/, optional(emptyObject)],
  [/\.gap$/, positive],
  [/\.center$/, optional(finite)],
  [/\.(lower|upper)$/, optional(extendedReal)],
  [/\.interval\.0$/, extendedReal],
  [/\.(controlVariates|depth|maxLength|order|paths|seed)$/, optional(wholeFrom(0))],
  [/\.(from|maxReplicates|replicates|upTo|workers)$/, optional(wholeFrom(1))],
  [/\.(n|counts\.0|sizes\.0)$/, wholeFrom(0)],
  [/\.path\.0$/, wholeFrom(1)],
  [/\.path$/, optional(emptyList, (value) => typeof value === "boolean")],
  [/\.t$/, optional(finite, emptyObject)],
  [/\.(mu|at\.0|t\.0|truth\.0)$/, finite],
  [/\.(alternatives|at|probabilities)$/, optional(emptyList)],
  [/\.(history|sizes|truths|x)$/, emptyList],
  [/\.x\.0$/, cell],
  [/\.payoff$/, optional(text)],
  [/\.onProgress$/, optional((value) => typeof value === "function")],
  [/\.(counts|executor|interval|method|parameter|sampling|signal|truth)$/, omitted],
  [/\.(null|alternatives\.0|truths\.0)$/, never],
  // The rest are arguments and their entries: a return, a count, the data, a row of returns or a model.
  [/^\.0\.0\.0$/, (value) => cell(value) && value >= 0],
  [/^\.1\.0$/, anyOf(wholeFrom(0), (value) => typeof value === "boolean")],
  [/^\.1$/, emptyList],
  [/^\.0(\.0)?$/, never],
];

/** Whether the manual allows a value in the place of a valid call. A place that is not listed above is a fault. */
export function isAllowed(value, place, args) {
  if (place === `.${args.length - 1}` && typeof args.at(-1) === "object") return options(value);
  const [, domain] = DOMAINS.find(([pattern]) => pattern.test(place)) ?? [];
  if (!domain) throw new Error(`Nothing says what ${place} may be.`);
  return domain(value);
}
