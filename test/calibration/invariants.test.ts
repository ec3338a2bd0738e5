// What must not change the evidence or a tail, on the generator's cases.
import fc from "fast-check";
import { expect, it } from "vitest";
import { evidence, model, posterior, posteriorTail } from "../../src/index.ts";
import { caseOf } from "./cases.js";

const CASES = Array.from({ length: 150 }, (_, i) => caseOf(1000, i)).filter(
  ({ kind, dimension, n }) => kind === "grid" && dimension <= 2 && n >= 2,
);
const anyCase = fc.noShrink(fc.constantFrom(...CASES));
const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 20 });

/** The three logs of a case, each with its error. */
function figuresOf({ text, data, counts, tail }) {
  const m = model(text);
  const { logEvidence, error } = evidence(m, data, { counts });
  const tails = posteriorTail(m, data, { ...tail, counts });
  return [
    [logEvidence, error],
    [tails.logUpper, tails.error],
    [tails.logLower, tails.error],
  ];
}

function expectSame([a, errorOfA], [b, errorOfB]) {
  if (a !== b) expect(Math.abs(a - b)).toBeLessThanOrEqual(errorOfA + errorOfB + 1e-12);
}

function expectSameFigures(first, second) {
  for (const [i, figure] of first.entries()) expectSame(figure, second[i]);
}

const withRows = (drawn, rows, counts = drawn.counts && rows.map((row) => drawn.counts[row])) => ({
  ...drawn,
  data: Object.fromEntries(Object.entries(drawn.data).map(([name, column]) => [name, rows.map((row) => column[row])])),
  counts,
});
const rowsOf = ({ data }) => [...data.x.keys()];

it("the order of the rows does not matter", () => {
  const shuffled = anyCase.chain((drawn) =>
    fc.tuple(fc.constant(drawn), fc.shuffledSubarray(rowsOf(drawn), { minLength: drawn.data.x.length })),
  );
  holds(shuffled, ([drawn, rows]) => expectSameFigures(figuresOf(drawn), figuresOf(withRows(drawn, rows))));
});

it("counts stand for repeated rows", () => {
  holds(anyCase, fc.array(fc.nat(3), { minLength: 1 }), (drawn, pattern) => {
    const rows = rowsOf(drawn);
    const counts = rows.map((row) => (row < 2 ? 2 : pattern[row % pattern.length]));
    const repeated = withRows(
      { ...drawn, counts: undefined },
      rows.flatMap((row) => Array(counts[row]).fill(row)),
    );
    expectSameFigures(figuresOf(withRows(drawn, rows, counts)), figuresOf(repeated));
  });
});

it("the names of the parameters and the order of their priors do not matter", () => {
  holds(anyCase, fc.constantFrom("beta", "__proto__", "constructor", "z"), (drawn, name) => {
    const [likelihood, ...priors] = drawn.text.replaceAll(drawn.tail.parameter, name).split("; ");
    const text = [likelihood, ...priors.reverse()].join("; ");
    expectSameFigures(figuresOf(drawn), figuresOf({ ...drawn, text, tail: { ...drawn.tail, parameter: name } }));
  });
});

const family = fc.constantFrom("normal(", "cauchy(", "logistic(", "laplace(", "gumbel(", "student_t(4, ");
/** Observations with no ties, under which a free scale could make the evidence infinite. */
const observations = fc
  .uniqueArray(fc.integer({ min: -500, max: 500 }), { minLength: 2, maxLength: 12 })
  .map((values) => values.map((value) => value / 100));
const TAIL = { parameter: "mu", center: 0, epsilon: 1.5 };

it("a change of units and of origin changes only the evidence, by its Jacobian", () => {
  holds(family, observations, fc.integer({ min: -9, max: 9 }), fc.nat(100), (name, x, power, shift) => {
    const figuresIn = (unit, origin) =>
      figuresOf({
        text: `x ~ ${name}mu, s); mu ~ cauchy(${origin}, ${2 * unit}); s ~ gamma(2, ${1 / unit})`,
        data: x.map((value) => origin + unit * value),
        tail: { ...TAIL, center: origin, epsilon: TAIL.epsilon * unit },
      });
    const [[logEvidence, error], ...tails] = figuresIn(10 ** power, shift * 10 ** power);
    expectSameFigures(figuresIn(1, 0), [[logEvidence + x.length * power * Math.LN10, error], ...tails]);
  });
});

it("a scale, its inverse and its log give the same model", () => {
  const spellings = fc.constantFrom(
    ["s ~ inv_gamma(3, 2)", "1 / s", "s ~ gamma(3, 2)"],
    ["s ~ lognormal(1, 2)", "exp(s)", "s ~ normal(1, 2)"],
    ["s ~ weibull(2, 1)", "sqrt(s)", "s ~ exponential(1)"],
  );
  holds(family, observations, spellings, (name, data, [prior, scale, otherPrior]) => {
    const figuresWith = (s, law) =>
      figuresOf({ text: `x ~ ${name}mu, ${s}); mu ~ normal(0, 3); ${law}`, data, tail: TAIL });
    expectSameFigures(figuresWith("s", prior), figuresWith(scale, otherPrior));
  });
});

it("the evidence is that of the earlier rows times the predictive density of the last", () => {
  holds(
    anyCase.filter(({ counts }) => !counts),
    (drawn) => {
      const m = model(drawn.text);
      const earlier = withRows(drawn, rowsOf(drawn).slice(0, -1)).data;
      const last = Object.fromEntries(Object.entries(drawn.data).map(([name, column]) => [name, column.at(-1)]));
      const [before, after] = [evidence(m, earlier), evidence(m, drawn.data)];
      const density = posterior(m, earlier).predictive(last);
      fc.pre(density > 1e-300);
      expectSame([before.logEvidence + Math.log(density), before.error + 2e-6], [after.logEvidence, after.error]);
    },
  );
});

it("the evidence of later rows under the posterior of earlier ones completes that of all", () => {
  holds(observations, observations, (earlier, later) => {
    const logPosterior = earlier.map((x) => ` - log1p((mu - (${x})) ^ 2)`).join("");
    const under = (prior, data) => evidence(model(`x ~ cauchy(mu, 1); mu ~ ${prior}`), data);
    const [first, all] = [earlier, [...earlier, ...later]].map((data) => under("normal(0, 2)", data));
    const second = under(`density(-mu ^ 2 / 8${logPosterior}, -inf, inf)`, later);
    expectSame([first.logEvidence + second.logEvidence, first.error + second.error], [all.logEvidence, all.error]);
  });
});
