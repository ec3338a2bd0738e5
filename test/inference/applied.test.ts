// Regressions, hierarchies, periods and change points. The values in applied-cases.json come from closed forms for the
// coefficients and fine grids for the rest.
import { describe, expect, it } from "vitest";
import {
  bayesFactor,
  evidence,
  expansion,
  minimaxRedundancy,
  model,
  posterior,
  posteriorTail,
  sample,
} from "../../src/index.ts";
import { failsWith, near } from "../expectations.js";
import CASES from "./applied-cases.json";

const CALLS = { evidence, expansion, minimaxRedundancy, posterior, posteriorTail };
const { exp, log, PI, sin, sqrt } = Math;

const range = (n) => [...Array(n).keys()];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const normals = (n, seed) => [...sample("normal(0, 1)", { n, seed })];

function refusalOf(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
}

it.each(CASES)("$call is right for $title", ({ call, text, data, options, field, value, slack, withinError }) => {
  const result = CALLS[call](model(text), ...(data ? [data] : []), options);
  const found = field.split(".").reduce((part, name) => part[name], result);
  near(found, value, slack + (withinError ? result.error : 0));
});

describe("closed forms", () => {
  it("give a regression with a conjugate variance its Student evidence", () => {
    const m = model("y ~ normal(b * x, sqrt(v)); b ~ normal(0, 2 * sqrt(v)); v ~ inv_gamma(1, 1)");
    // One row is Student's t with 2 degrees of freedom and a squared scale of 1 + 4x².
    near(evidence(m, { y: [3], x: [1] }).logEvidence, -log(2 * sqrt(10)) - 1.5 * log(1 + 9 / 10), 1e-6);
  });

  it("agree with the rules on a truncated coefficient's moments and draws", () => {
    const x = normals(12, 1);
    const data = { x, y: normals(12, 2).map((noise, i) => 1 - 0.2 * x[i] + noise) };
    const closed = posterior(model("y ~ normal(a + b * x, 1); a ~ normal(0, 3); b ~ half_normal(1)"), data);
    const ruled = posterior(
      model("y ~ normal(a + abs(b) * x, 1); a ~ normal(0, 3); b ~ truncate(student_t(1e9, 0, 1), 0, inf)"),
      data,
    );
    const draws = closed.draws(20_000);
    for (const name of ["a", "b"]) {
      near(closed.mean[name], ruled.mean[name], 1e-5);
      near(closed.sd[name], ruled.sd[name], 1e-5);
      const median = ruled.quantile(name, 0.5);
      near(draws[name].filter((value) => value < median).length / 20_000, 0.5, 0.015);
    }
  });

  it("leave a parameter that is not conjugate to the rules when a prediction has no data", () => {
    near(posterior(model("x ~ cauchy(mu, 1); mu ~ normal(0, 1e-4)"), []).predictive(0), 1 / PI, 1e-6);
  });
});

describe("the spelling does not matter", () => {
  const t = range(12);
  const y = [5, 7, 4, 6, 8, 1, 2, 0, 1, 3, 1, 2];
  const step = "(1 + (t - c) / abs(t - c)) / 2";
  const logFactorial = (k) => sum(range(k).map((i) => log(i + 1)));
  const logPart = (counts) =>
    logFactorial(sum(counts)) - (sum(counts) + 1) * log(counts.length + 1) - sum(counts.map(logFactorial));

  it.each([`a + (b - a) * ${step}`, `b * ${step} + a * (1 - ${step})`, `a - (a - b) * ${step}`])(
    "to a rate of %s",
    (rate) => {
      const m = model(`y ~ poisson(${rate}); a ~ gamma(1, 1); b ~ gamma(1, 1); c ~ uniform(0, 11)`);
      const exact = sum(range(11).map((k) => exp(logPart(y.slice(0, k + 1)) + logPart(y.slice(k + 1))))) / 11;
      near(evidence(m, { t, y }).logEvidence, log(exact), 1e-6);
    },
  );

  it.each(["exp(a) / (1 + exp(a))", "1 / (1 + exp(-a))", "1 - 1 / (1 + exp(a))"])("to a chance of %s", (chance) => {
    const withChance = (text) => model(`y ~ bernoulli(${text}); a ~ cauchy(0, 50)`);
    const ones = [1, 1, 1];
    near(evidence(withChance(chance), ones).logEvidence, evidence(withChance("inv_logit(a)"), ones).logEvidence, 2e-6);
    failsWith("CONDITION", () => posterior(withChance(chance), ones).mean.a);
  });

  it("to a mixture", () => {
    const data = [-0.3, 0.4, 55, 55.5];
    const byHand = "density(log(0.5 * exp(-x^2 / 2) + 0.5 * exp(-(x - m)^2 / 2)), -inf, inf)";
    const [written, builtIn] = [byHand, "mix(0.5, normal(0, 1), normal(m, 1))"].map(
      (law) => evidence(model(`x ~ ${law}; m ~ normal(0, 30)`), data).logEvidence,
    );
    near(written, builtIn, 2e-6);
  });
});

describe("a frequency", () => {
  const t = range(40);
  const waves = (top) =>
    model(
      `y ~ normal(a * sin(2 * pi * f * t) + b * cos(2 * pi * f * t), 0.01); a ~ normal(0, 1); b ~ normal(0, 1); f ~ uniform(0, ${top})`,
    );
  const data = { t, y: normals(40, 3).map((noise, i) => sin(0.86 * i + 1) + 0.01 * noise) };

  it("has all its aliases counted", () => {
    near(evidence(waves(20), data).logEvidence, evidence(waves(0.5), data).logEvidence, 2e-6);
    near(posterior(waves(3), data).mean.f, 1.5, 1e-4);
  });

  it("is refused beside two more", () => {
    const m = model(
      "y ~ normal(sin(u * t) + sin(v * t) + sin(w * t), 1); u ~ uniform(0, 3); v ~ uniform(0, 3); w ~ uniform(0, 3)",
    );
    expect(refusalOf(() => evidence(m, data))).toMatchObject({ code: "CONVERGENCE", error: Infinity });
  });
});

describe("much data", () => {
  it("does not use up the work of a logistic regression", () => {
    const n = 20_000;
    const columns = range(8).map((k) => [`x${k}`, normals(n, 10 + k)]);
    const y = sample("bernoulli(0.5)", { n });
    const terms = range(8).map((k) => `b${k} * x${k}`);
    const m = model(
      `y ~ bernoulli(inv_logit(${terms.join(" + ")})); ${range(8)
        .map((k) => `b${k} ~ normal(0, 2)`)
        .join("; ")}`,
    );
    const { logEvidence, laplace } = evidence(m, { y, ...Object.fromEntries(columns) });
    near(logEvidence, laplace, 0.01);
  });

  it("is no burden to a zero-truncated regression", () => {
    const x = normals(640, 4);
    const y = x.map((_, i) => 1 + (i % 3));
    const m = model("y ~ truncate(poisson(exp(b * x)), 1, inf); b ~ normal(0, 1)");
    const logJoint = (b) =>
      sum(x.map((v, i) => y[i] * b * v - log(Math.expm1(exp(b * v))) - log([1, 2, 6][y[i] - 1]))) - (b * b) / 2;
    const top = logJoint(0);
    const exact = top + log(sum(range(201).map((k) => exp(logJoint((k - 100) / 200) - top))) / 200 / sqrt(2 * PI));
    near(evidence(m, { x, y }).logEvidence, exact, 1e-6);
  });
});

describe("refusals", () => {
  it("name a column that has a parameter's name", () => {
    const m = model("y ~ normal(b * x, 1); x ~ normal(0, 1); b ~ normal(0, 1)");
    for (const call of [evidence, posterior]) {
      expect(refusalOf(() => call(m, { y: [1], x: [2] }))).toMatchObject({
        code: "DATA",
        message: expect.stringContaining("column x"),
      });
    }
  });

  it("give no Laplace approximation on a ridge", () => {
    expect(
      evidence(model("x ~ normal(a + b, 1); a ~ uniform(-5, 5); b ~ uniform(-5, 5)"), [1.2, 2.1]).laplace,
    ).toBeNull();
  });

  it("meet a minimax expansion that is negative, or that counts a law twice", () => {
    failsWith("CONDITION", () => minimaxRedundancy(model("x ~ bernoulli(p); p ~ beta(1, 1)"), { n: 1 }));
    failsWith("CONDITION", () => minimaxRedundancy(model("x ~ bernoulli(sin(t)^2); t ~ uniform(0, 1.7)"), { n: 1000 }));
  });

  // No θ below 0 can give the data, which a search cannot show through a curved bound.
  const curved = model("x ~ uniform(0, exp(t)^2 + t^3); t ~ normal(0, 1)");

  it("of one tail leave the other", () => {
    const tail = posteriorTail(curved, [1], { parameter: "t", center: 0, epsilon: 0.5 });
    const joint = (t) => exp((-t * t) / 2) / (exp(2 * t) + t ** 3);
    const beyond = (from) => sum(range(20_000).map((k) => joint(from + (k + 0.5) / 2000)));
    near(tail.logUpper, log(beyond(0.5) / beyond(0)), 2e-6);
    failsWith("CONVERGENCE", () => tail.logLower);
    failsWith("CONVERGENCE", () => tail.logOutside);
  });

  it("give no estimate of anything but what was asked", () => {
    const refusal = refusalOf(() => bayesFactor(curved, [1], { parameter: "t", upper: -0.5 }));
    expect(refusal).toMatchObject({ code: "CONVERGENCE", estimate: Number.NaN, error: Infinity });
  });
});

it("every result on data says how many observations it had", () => {
  const [m, options] = [model("x ~ cauchy(mu, 1); mu ~ normal(0, 3)"), { counts: [2, 3] }];
  const results = [
    evidence(m, [0, 1], options),
    posterior(m, [0, 1], options),
    posterior(model("x ~ categorical(p); p ~ dirichlet(3, 1)"), [0, 1], options),
    posteriorTail(m, [0, 1], { ...options, parameter: "mu", epsilon: 1 }),
    bayesFactor(m, [0, 1], { ...options, parameter: "mu", lower: 0 }),
  ];
  expect(results.map(({ n }) => n)).toEqual([5, 5, 5, 5, 5]);
});
