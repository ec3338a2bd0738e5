// Bad values in every place of every public call. Those that the manual forbids must all be refused. Of the odd ones that
// it allows, which take time, `npm run fuzz` tries each in each place, and the slow tier a share.
import { expect, test } from "vitest";
import { AsymbayesError } from "../../src/index.ts";
import { callsWith, FUNCTIONS, nanIn, start } from "./calls.js";
import { isAllowed } from "./domains.js";

const STRIDE = import.meta.env.MODE === "full" ? 1 : 7;
const NUMBERS = [Number.NaN, Infinity, -Infinity, -1, 0, 0.5, 1, 1e-320, 1e-30, 1 - 2 ** -53, 1e30, 1e308, -1e308];
const SCALARS = [undefined, null, "", "1", "__proto__", true, 1n, Symbol("s"), () => 1];
const LISTS = [[], [[]], [null], [Object.create(null)], new Array(3), new Array(2 ** 32 - 1), new BigInt64Array(2)];
const OBJECTS = [
  {},
  Object.create(null),
  { length: 2 },
  { text: "x" },
  new Map([["seed", 2]]),
  Promise.resolve({}),
  new DataView(new ArrayBuffer(8)),
];
const BAD = [...NUMBERS, ...SCALARS, ...LISTS, ...OBJECTS];

/** Models are frozen, and count as single values. */
const isOpen = (value) => Array.isArray(value) || (value.constructor === Object && !Object.isFrozen(value));

/** Every place in a value, with a function that puts something else there. A nested list has one, its first. */
function placesIn(value, path = "") {
  if (!isOpen(value)) return [];
  return (Array.isArray(value) && path ? [0] : Object.keys(value)).flatMap((key) => {
    const put = (other) => (Array.isArray(value) ? value.with(key, other) : { ...value, [key]: other });
    const inner = placesIn(value[key], `${path}.${key}`).map(([at, putInside]) => [at, (bad) => put(putInside(bad))]);
    return [[`${path}.${key}`, put], ...inner];
  });
}

/** A posterior's figures may throw when they are read. */
const faultOf = (outcome) => outcome.then(nanIn).catch((error) => !(error instanceof AsymbayesError) && error);

/** Says what is wrong with the outcome of a call whose input is bad. */
const faultOfRefusal = (outcome) =>
  outcome.then(
    () => "it is accepted",
    (error) =>
      !(error instanceof AsymbayesError && ["MODEL", "DATA", "OPTION", "LIMIT"].includes(error.code)) &&
      `${error.code} ${error}`,
  );

/** Every simulation takes these too. */
const SIMULATION_OPTIONS = ["tolerance", "maxReplicates", "onProgress", "signal", "executor"];

function placesLeftOut(args) {
  const last = args.length - 1;
  const names = args[last].workers ? SIMULATION_OPTIONS : [];
  return names.map((name) => [`.${last}.${name}`, (bad) => args.with(last, { ...args[last], [name]: bad })]);
}

const CALLS = callsWith();

test("every public function is tried", () => {
  expect([...new Set(CALLS.map(([name]) => name))]).toEqual([...FUNCTIONS.keys()].sort());
});

test.for(CALLS)("%s refuses every value that the manual forbids", async ([name, ...args]) => {
  const faults = [];
  for (const [place, put] of [...placesIn(args), ...placesLeftOut(args)]) {
    for (const [index, bad] of BAD.entries()) {
      const fault = !isAllowed(bad, place, args) && (await faultOfRefusal(start([name, ...put(bad)])));
      if (fault) faults.push(`BAD[${index}] at ${place}: ${fault}`);
    }
  }
  expect(faults).toEqual([]);
});

test.for(CALLS.filter((call) => typeof call.at(-1) === "object"))(
  "%s refuses an option that it does not know",
  async (call) => {
    const outcome = start(call.with(-1, { ...call.at(-1), tolerence: 0.1 }));
    await expect(outcome).rejects.toMatchObject({ code: "OPTION", message: expect.stringContaining("tolerence") });
  },
);

test.for(CALLS)(
  "%s gives a result or an AsymbayesError, and is none the worse",
  { timeout: 600_000 },
  async ([name, ...args]) => {
    const call = (given) => start([name, ...given]);
    const before = JSON.stringify(await call(args));
    const faults = [];
    let turn = 0;
    for (const [place, put] of placesIn(args)) {
      for (const [index, bad] of BAD.entries()) {
        if (!isAllowed(bad, place, args)) continue;
        // Without its number of replicates a call is only slow.
        if (turn++ % STRIDE > 0 || (bad === undefined && place.endsWith("replicates"))) continue;
        const fault = await faultOf(call(put(bad)));
        if (fault) faults.push(`BAD[${index}] at ${place}: ${fault}`);
      }
      turn++;
    }
    expect(faults).toEqual([]);
    expect(JSON.stringify(await call(args))).toBe(before);
  },
);

test.each(["x ~ cauchy(p, 1); p ~ normal(0, 1)", "x ~ categorical(p); p ~ dirichlet(3, 1)"])(
  "the methods of a posterior of %s refuse bad values, and give no NaN",
  async (text) => {
    const fit = await start(["posterior", await start(["model", text]), [0, 1]]);
    const name = text.includes("dirichlet") ? "p[1]" : "p";
    const isCell = (value) => Number.isFinite(value) || typeof value === "boolean";
    const isWhole = (value) => Number.isInteger(value) && value >= 0;
    // Each method has valid arguments, and what the manual allows in their places. Nothing tried here is a valid name.
    const methods = [
      ["quantile", [name, 0.3], { ".1": (p) => typeof p === "number" && p > 0 && p < 1 }],
      ["logDensity", [name, 0.5], { ".1": Number.isFinite }],
      ["predictive", [1], { ".0": isCell }],
      ["draws", [3, { seed: 2 }], { ".0": isWhole, ".1": isAllowed, ".1.seed": isAllowed }],
    ];
    for (const [method, args, domains] of methods) {
      for (const [place, put] of placesIn(args)) {
        for (const [index, bad] of BAD.entries()) {
          const outcome = Promise.resolve(put(bad)).then((given) => fit[method](...given));
          const judge = domains[place]?.(bad, place, args) ? faultOf : faultOfRefusal;
          expect(await judge(outcome), `BAD[${index}] at ${method}${place}`).toBeFalsy();
        }
      }
    }
  },
);
