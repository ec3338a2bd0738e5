// Bad values in every place of every public call. `npm run fuzz` tries each in each, and `npm test` a share of them.
import { expect, test } from "vitest";
import { AsymbayesError } from "../../src/index.ts";
import { callsWith, FUNCTIONS, nanIn, start } from "./calls.js";

const STRIDE = import.meta.env.MODE === "full" ? 1 : 7;
const NUMBERS = [Number.NaN, Infinity, -Infinity, -1, 0, 0.5, 1, 1e-320, 1e-30, 1 - 2 ** -53, 1e30, 1e308, -1e308];
const SCALARS = [undefined, null, "", "1", "__proto__", true, 1n, Symbol("s"), () => 1];
const LISTS = [[], [[]], [null], [Object.create(null)], new Array(3), new Array(2 ** 32 - 1), new BigInt64Array(2)];
const OBJECTS = [{}, Object.create(null), { length: 2 }, { text: "x" }, new Map(), new DataView(new ArrayBuffer(8))];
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

const CALLS = callsWith();

test("every public function is tried", () => {
  expect([...new Set(CALLS.map(([name]) => name))]).toEqual([...FUNCTIONS.keys()].sort());
});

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
  "so do the methods of a posterior of %s",
  async (text) => {
    const fit = await start(["posterior", await start(["model", text]), [0, 1]]);
    const name = text.includes("dirichlet") ? "p[1]" : "p";
    const methods = [
      ["quantile", name, 0.3],
      ["logDensity", name, 0.5],
      ["predictive", 1],
      ["draws", 3, { seed: 2 }],
    ];
    for (const [method, ...args] of methods) {
      for (const [place, put] of placesIn(args)) {
        for (const bad of BAD) {
          expect(
            await faultOf(Promise.resolve(put(bad)).then((given) => fit[method](...given))),
            method + place,
          ).toBeFalsy();
        }
      }
    }
  },
);
