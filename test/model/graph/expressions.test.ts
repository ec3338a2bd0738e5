// The graph rewrites what it is given, and the compiler rewrites it again. Neither may change a value.
import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluate } from "../../../src/kernel/programs.js";
import { differentiator } from "../../../src/model/graph/derivative.js";
import { column, coordinate, node } from "../../../src/model/graph/node.js";
import { rangeOf } from "../../../src/model/graph/range.js";
import { total } from "../../../src/model/graph/total.js";
import { expressionOf } from "../../../src/model/notation/expression.js";
import { parseDistribution } from "../../../src/model/notation/parser.js";
import { compile } from "../../../src/model/program/compile.js";
import { pointsOf, rowsOf } from "../evaluate.js";

/** Each function with its slope. */
const FUNCTIONS = {
  "-": [(u) => -u, () => -1],
  exp: [Math.exp, Math.exp],
  expm1: [Math.expm1, Math.exp],
  log: [Math.log, (u) => 1 / u],
  log1p: [Math.log1p, (u) => 1 / (1 + u)],
  sqrt: [Math.sqrt, (u) => 0.5 / Math.sqrt(u)],
  abs: [Math.abs, (u) => u / Math.abs(u)],
  sin: [Math.sin, Math.cos],
  cos: [Math.cos, (u) => -Math.sin(u)],
  logit: [(u) => Math.log(u / (1 - u)), (u) => 1 / (u * (1 - u))],
  inv_logit: [(u) => 1 / (1 + Math.exp(-u)), (u) => 0.25 / Math.cosh(u / 2) ** 2],
};

/** Each operator's value, and its slopes by its two arguments. */
const OPERATORS = {
  "+": (u, v) => [u + v, 1, 1],
  "-": (u, v) => [u - v, 1, -1],
  "*": (u, v) => [u * v, v, u],
  "/": (u, v) => [u / v, 1 / v, -u / v ** 2],
};

const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 5, depthSize: "large" },
    fc.constantFrom("a", "s", "x", "w", "a", "s", "x", "w", 0, 1, 1, 2, 0.5, -1),
    fc.tuple(fc.constantFrom(...Object.keys(FUNCTIONS)), tie("tree")),
    { arbitrary: fc.tuple(fc.constantFrom(..."+-*/"), tie("tree"), tie("tree")), weight: 2 },
    fc.tuple(fc.constant("^"), tie("tree"), fc.constantFrom(2, 2, 3, -1, -2, 0.5, 1.5)),
  ),
}));

function textOf(item) {
  if (!Array.isArray(item)) return `(${item})`;
  const [name, u, v] = item;
  return v === undefined ? `(${name}(${textOf(u)}))` : `(${textOf(u)} ${name} ${textOf(v)})`;
}

/** The value and its slope by `a`, by the chain rule. Both are NaN where a step is too large to be compared. */
function plainly(item, values) {
  if (!Array.isArray(item)) return [values[item] ?? item, Number(item === "a")];
  const [name, ...items] = item;
  const [[u, du], [v, dv] = [0, 0]] = items.map((each) => plainly(each, values));
  const [f, slope] = name === "^" ? [(u) => u ** v, (u) => v * u ** (v - 1)] : (FUNCTIONS[name] ?? []);
  const [value, byU, byV = 0] = name !== "^" && items.length === 2 ? OPERATORS[name](u, v) : [f(u), slope(u)];
  return [value, byU, byV].every((each) => Math.abs(each) < 100) ? [value, byU * du + byV * dv] : [NaN, NaN];
}

/** `s` and `w` are known to be positive, which allows more rewriting. */
function build(item) {
  const leaves = { a: coordinate(0), s: coordinate(1, [0, Infinity]), x: column(0), w: column(1, [0, Infinity]) };
  return { f: expressionOf(parseDistribution(textOf(item)), ({ name }) => leaves[name]), a: leaves.a };
}

const spread = (count, lower, upper, turn) =>
  Array.from({ length: count }, (_, i) => lower + (upper - lower) * (((i + 1) * turn) % 1));

function expectNear(found, expected, size) {
  expect(Math.abs(found - expected)).toBeLessThanOrEqual(1e-10 * size);
}

const SETTINGS = { seed: 1, numRuns: 3000 };

test("an expression, its range and its slope agree with a plain evaluation", () => {
  const [xs, ws] = [spread(7, -2, 2, Math.SQRT2), spread(7, 0, 2, Math.PI)];
  const agrees = (item, theta) => {
    const expected = xs.map((x, row) => plainly(item, { a: theta[0], s: theta[1], x, w: ws[row] }));
    fc.pre(expected.some(([value]) => !Number.isNaN(value)));
    const { f, a } = build(item);
    const [lower, upper] = rangeOf(f);
    const [values, slopes] = [f, differentiator(a)(f)].map((each) => rowsOf(each, [xs, ws], theta));
    expected.forEach(([value, slope], row) => {
      if (Number.isNaN(value)) return;
      expectNear(values[row], value, 1 + Math.abs(value));
      expectNear(slopes[row], slope, 1 + Math.abs(slope));
      expectNear(Math.min(upper, Math.max(lower, value)), value, 1 + Math.abs(value));
    });
  };
  fc.assert(fc.property(tree, fc.constantFrom([0.37, 1.61], [-1.29, 0.43]), agrees), SETTINGS);
});

test("a sum over the rows agrees with a plain loop, at any size, with weights and for a batch of θ", () => {
  const agrees = (item, count, batch, weighted, signed) => {
    const [xs, ws] = [spread(count, signed ? -2 : 0.1, 0.9, Math.SQRT2), spread(count, 0.1, 2, Math.PI)];
    const weights = xs.map((_, row) => (weighted ? 1 + (row % 5) : 1));
    const thetas = spread(batch, 0.2, 0.8, Math.E).map((u) => [signed ? -u : u, 2 - u]);
    const terms = thetas.map(([a, s]) => xs.map((x, row) => weights[row] * plainly(item, { a, s, x, w: ws[row] })[0]));
    fc.pre(!terms.flat().some(Number.isNaN));
    const n = weights.reduce((a, b) => a + b);
    const program = compile([total(build(item).f, node(n))], { batched: true });
    const points = pointsOf([xs, ws], weighted ? weights : undefined);
    evaluate(program, { points, thetas: thetas.flat(), count: batch }).forEach((found, k) => {
      const [expected, size] = [terms[k].reduce((a, b) => a + b), terms[k].reduce((a, b) => a + Math.abs(b), n)];
      expectNear(found, expected, size);
    });
  };
  const counts = fc.constantFrom(1, 2, 3, 7, 33, 255, 257, 515);
  fc.assert(fc.property(tree, counts, fc.constantFrom(1, 2, 5), fc.boolean(), fc.boolean(), agrees), SETTINGS);
});
