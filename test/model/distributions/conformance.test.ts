// What every distribution must do. A new one needs a line in reference.py.
import { describe, expect, test } from "vitest";
import { evidence, logLikelihood, model, sample } from "../../../src/index.js";
import { draw } from "../../../src/kernel/programs.js";
import { logDensityAnywhere } from "../../../src/model/distributions/law.js";
import { FAMILIES, lawOf } from "../../../src/model/distributions/registry.js";
import { logTailsOf } from "../../../src/model/distributions/tails.js";
import { derivativesOf } from "../../../src/model/graph/derivative.js";
import { column, coordinate } from "../../../src/model/graph/node.js";
import { structureOf } from "../../../src/model/model.js";
import { parseDistribution } from "../../../src/model/notation/parser.js";
import { compile } from "../../../src/model/program/compile.js";
import { continuousScore } from "../../kernel/goodness-of-fit.js";
import { rowsOf, valuesAt } from "../evaluate.js";
import REFERENCE from "./reference.json";

const CASES = REFERENCE.map((entry) => ({
  ...entry,
  text: entry.template.replace(/\b[abc]\b/g, (name) => entry.args[name]),
}));

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** ∫ f over an interval by the double-exponential rules (Takahasi and Mori 1974). `f` maps a list to a list. */
function integral(f, lower, upper) {
  const step = 1 / 32;
  const nodes = Array.from({ length: 257 }, (_, k) => {
    const t = (k - 128) * step;
    const [e, slope] = [Math.exp(Math.PI * Math.sinh(t)), Math.PI * Math.cosh(t) * step];
    if (lower === -Infinity) return [upper - e, e * slope];
    if (upper === Infinity) return [lower + e, e * slope];
    return [lower + ((upper - lower) * e) / (1 + e), ((upper - lower) * e * slope) / (1 + e) ** 2];
  }).filter(([x]) => x > lower && x < upper);
  return sum(f(nodes.map(([x]) => x)).map((value, k) => value * nodes[k][1]));
}

test("every distribution has an ordinary case", () => {
  const covered = new Set(CASES.filter(({ extreme }) => !extreme).map(({ text }) => text.split("(")[0]));
  // These are no proper law of one number with one density. test/model/forms.test.ts has them.
  const others = ["censor", "flat", "log_flat", "loglik", "multi_normal", "survival"];
  expect([...covered, ...others].sort()).toEqual([...FAMILIES.keys()].sort());
});

describe.each(CASES.map((entry) => [entry.text, entry]))("%s", (text, entry) => {
  const { template, args, extreme, discrete, points, logDensities, below, asPrior } = entry;
  const names = Object.keys(args);
  const withPrior = () => model(`y ~ ${asPrior.likelihood}; x ~ ${text}`);
  const law = () => structureOf(withPrior()).parameters[0].prior;
  const draws = (n) =>
    names.length > 0 ? sample(text, { n, seed: 7 }) : draw(compile([], { emits: [law().draw()] }), [], n, 7);

  // At extreme parameters the rounding of x or of an argument alone moves the log-density by more than 1e-12.
  function expectLogDensities(found) {
    const worst = Math.max(
      ...found.map((value, i) => Math.abs(value - logDensities[i]) / Math.max(1, Math.abs(value))),
    );
    expect(worst).toBeLessThan(extreme ? 1e-9 : 1e-12);
  }

  test("has the reference's log-density", () => {
    expectLogDensities(rowsOf(law().logDensity(column(0)), [points]));
  });

  test("has the reference's tails", () => {
    const [lower, upper] = logTailsOf(law(), column(0)).map((tail) => rowsOf(tail, [points]).map(Math.exp));
    const worst = Math.max(
      ...below.flatMap((share, i) => [Math.abs(lower[i] - share), Math.abs(upper[i] + share - 1)]),
    );
    expect(worst).toBeLessThan(extreme ? 1e-8 : 1e-10);
  });

  if (names.length > 0) {
    test("has it too as a likelihood", () => {
      const priors = names.map((name) => `${name} ~ discrete([${args[name]}], [1])`);
      const fitted = model([`x ~ ${template}`, ...priors].join(";"));
      expectLogDensities(points.map((x) => logLikelihood(fitted, [x], { at: args })));
    });
  }

  if (!extreme) {
    test("integrates to 1", () => {
      const known = law();
      const densities = (xs) => rowsOf(logDensityAnywhere(known, column(0)), [xs]).map(Math.exp);
      const [lower, upper] = valuesAt([known.support.lower, known.support.upper]);
      // A part of a mixture may start at 0.
      const edges = [...new Set([lower, ...points, upper, Math.min(upper, Math.max(lower, 0))])].sort((a, b) => a - b);
      const mass = discrete
        ? sum(densities(Array.from({ length: 500 }, (_, k) => k - 10)))
        : sum(edges.slice(1).map((edge, i) => integral(densities, edges[i], edge)));
      // Doubles cannot come close enough to a pole at 1 to hold the last 1e-8 of its mass.
      expect(Math.abs(mass - 1)).toBeLessThan(text === "jeffreys(0, 1)" ? 1e-7 : 1e-10);
    });

    test("has derivatives that match differences", () => {
      const leaves = [...names, "x"].map((_, index) => coordinate(index));
      const scope = ({ name }) => leaves[names.indexOf(name)];
      const free = names.length > 0 ? lawOf(parseDistribution(template), { scope, variable: "x" }) : law();
      const logDensity = free.logDensity(leaves.at(-1));
      const varied = discrete ? leaves.slice(0, -1) : leaves;
      const { gradient, hessian } = derivativesOf(logDensity, varied);
      const step = 1e-5;
      for (const x of [points[Math.floor(0.3 * points.length)], points[Math.floor(0.7 * points.length)]]) {
        const theta = [...Object.values(args), x];
        varied.forEach((_, i) => {
          const functions = [logDensity, ...gradient.slice(0, i + 1)];
          const [ahead, behind] = [step, -step].map((h) => valuesAt(functions, theta.with(i, theta[i] + h)));
          const row = hessian.slice((i * (i + 1)) / 2, ((i + 1) * (i + 2)) / 2);
          valuesAt([gradient[i], ...row], theta).forEach((slope, k) => {
            const difference = (ahead[k] - behind[k]) / (2 * step);
            expect(Math.abs(slope - difference)).toBeLessThan(1e-6 * (1 + Math.abs(difference)));
          });
        });
      }
    });

    test("gives pinned draws for a seed", () => {
      // Draws by inversion come from a quadrature, whose last digits may change as it is improved.
      expect(Array.from(draws(4), (x) => Number(x.toPrecision(8))).join(" ")).toMatchSnapshot();
    });
  }

  test("gives draws that fit the reference", () => {
    const drawn = draws(50_000);
    expect(drawn.every(discrete ? Number.isInteger : Number.isFinite)).toBe(true);
    expect(continuousScore(drawn, points, (x) => below[points.indexOf(x)])).toBeLessThan(4);
  });

  if (asPrior.logEvidence !== null) {
    test("works as a prior", () => {
      const { logEvidence, error } = evidence(withPrior(), [asPrior.y]);
      expect(error).toBeLessThanOrEqual(1e-6);
      expect(Math.abs(logEvidence - asPrior.logEvidence)).toBeLessThan(error + 2e-8);
    });
  }
});
