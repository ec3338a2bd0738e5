// Posteriors on which a rule around one mode goes wrong. Each is held to a brute-force sum or a closed form.
import { describe, expect, it } from "vitest";
import { evidence, model } from "../../src/index.ts";

const { log, exp, sqrt, PI, abs } = Math;
const logNormal = (x, mu, sigma) => -0.5 * ((x - mu) / sigma) ** 2 - log(sigma * sqrt(2 * PI));
const logCauchy = (x, mu, sigma) => -log(PI * sigma * (1 + ((x - mu) / sigma) ** 2));
const sum = (values, f) => values.reduce((total, value) => total + f(value), 0);

/** log ∫ exp f by the midpoint rule. */
function logIntegral(f, lower, upper, steps) {
  const width = (upper - lower) / steps;
  const values = Array.from({ length: steps }, (_, i) => f(lower + (i + 0.5) * width));
  const top = values.reduce((a, b) => Math.max(a, b));
  return top === -Infinity ? top : top + log(width * sum(values, (value) => exp(value - top)));
}

function expectEvidence(text, data, truth, options) {
  const { logEvidence, error } = evidence(model(text), data, options);
  expect(error).toBeLessThanOrEqual(1e-6);
  expect(abs(logEvidence - truth)).toBeLessThanOrEqual(error + 2e-8);
}

describe("several modes", () => {
  it("far apart and of unequal mass", () => {
    const data = [-300, -299.5, -301, 0.2, 0.4, 500, 500.1, 499.9];
    const f = (mu) => logNormal(mu, 0, 400) + sum(data, (x) => logCauchy(x, mu, 1));
    expectEvidence("x ~ cauchy(mu, 1); mu ~ normal(0, 400)", data, logIntegral(f, -3000, 3000, 60000));
  });

  it("one of them the prior's, against the data", () => {
    const data = [40, 41];
    const f = (mu) => logNormal(mu, 0, 7) + sum(data, (x) => logCauchy(x, mu, 0.5));
    expectEvidence("x ~ cauchy(mu, 0.5); mu ~ normal(0, 7)", data, logIntegral(f, -80, 90, 10000));
  });

  it("in a row, under a periodic likelihood", () => {
    const data = [0.52, 0.47, 0.55];
    const f = (t) => logNormal(t, 0, 30) + sum(data, (x) => logNormal(x, Math.sin(t), 0.1));
    expectEvidence("x ~ normal(sin(t), 0.1); t ~ normal(0, 30)", data, logIntegral(f, -250, 250, 50000));
  });

  it("at the aliases of a frequency", () => {
    const t = Array.from({ length: 12 }, (_, i) => i + 0.3 * Math.cos(i));
    const y = t.map((time, i) => Math.sin(2.2 * time) + 0.3 * Math.cos(7 * i));
    const f = (w) => -log(20) + sum([...t.keys()], (i) => logNormal(y[i], Math.sin(w * t[i]), 0.4));
    expectEvidence("y ~ normal(sin(w * t), 0.4); w ~ uniform(0, 20)", { y, t }, logIntegral(f, 0, 20, 40000));
  });

  it("a narrow one on each observation", () => {
    const data = [-1.3, 0.2, 0.9, 2.4];
    const density = (x, mu) => log(0.1 * exp(logNormal(x, mu, 0.002)) + 0.9 * exp(logNormal(x, 0, 1)));
    const f = (mu) => logNormal(mu, 0, 2) + sum(data, (x) => density(x, mu));
    const text = "x ~ mix(0.1, normal(mu, 0.002), normal(0, 1)); mu ~ normal(0, 2)";
    expectEvidence(text, data, logIntegral(f, -14, 14, 56000));
  });
});

it("a faint bump at each observation counts, though the slope of the prior leaves no mode there", () => {
  const data = [-1.3, 0.2, 0.9, 2.4];
  const density = (x, mu) => log(1e-5 * exp(logNormal(x, mu, 0.002)) + (1 - 1e-5) * exp(logNormal(x, 0, 1)));
  const f = (mu) => logNormal(mu, 0, 2) + sum(data, (x) => density(x, mu));
  const text = "x ~ mix(1e-5, normal(mu, 0.002), normal(0, 1)); mu ~ normal(0, 2)";
  expectEvidence(text, data, logIntegral(f, -14, 14, 56000));
});

describe("edges and kinks", () => {
  it("both ends of a support that moves", () => {
    // The half-width must reach the farther extreme, which leaves a closed integral over the centre.
    const data = [1, 1.5, 2.5, 3];
    const inner = (w) => log(2 * w - 2) - log(20) - 4 * log(2 * w) - log(5);
    const text = "x ~ uniform(c - w, c + w); c ~ uniform(-10, 10); w ~ uniform(0, 5)";
    expectEvidence(text, data, logIntegral(inner, 1, 5, 40000));
  });

  it("data that no θ of the prior covers", () => {
    const m = model("x ~ uniform(c - w, c + w); c ~ normal(0, 1); w ~ uniform(0, 1)");
    expect(evidence(m, [0, 3]).logEvidence).toBe(-Infinity);
  });

  it("a thousand kinks", () => {
    const data = Array.from({ length: 1001 }, (_, i) => Math.round(1e3 * Math.sin(i * i)) / 1e3);
    const f = (mu) => logNormal(mu, 0, 5) - sum(data, (x) => abs(x - mu)) - data.length * log(2);
    // The kinks lie on the edges of the cells, so halving the cells and extrapolating is exact to fourth order.
    const [coarse, fine] = [2000, 4000].map((steps) => logIntegral(f, -0.5, 0.5, steps));
    expectEvidence("x ~ laplace(mu, 1); mu ~ normal(0, 5)", data, fine + (fine - coarse) / 3);
  });

  it("a pole of the prior at the end of its range", () => {
    // With s = t², ∫ s^(−½) e^(−s) · N(0.5 | 0, √(1 + s)) ds / √π.
    const f = (t) => log(2 / sqrt(PI)) - t * t + logNormal(0.5, 0, sqrt(1 + t * t));
    expectEvidence("x ~ normal(0, sqrt(1 + s)); s ~ gamma(0.5, 1)", [0.5], logIntegral(f, 0, 8, 2000));
  });
});

describe("funnels and ridges", () => {
  it("an unbounded density with a finite integral", () => {
    const f = (t) => log(2 / sqrt(PI)) - t * t + logNormal(1, 0, sqrt(4 + t ** 4));
    expectEvidence("x ~ normal(mu, s); mu ~ normal(0, 2); s ~ gamma(0.5, 1)", [1], logIntegral(f, 0, 8, 2000));
  });

  it.each([[[3, 3, 3]], [[0.1, 0.1]], [[0, 0, 0, 0]]])("the infinite evidence of %j", (data) => {
    for (const family of ["normal", "cauchy", "laplace"]) {
      const m = model(`x ~ ${family}(mu, s); mu ~ normal(0, 10); s ~ exponential(1)`);
      expect(() => evidence(m, data)).toThrow(expect.objectContaining({ code: "CONDITION" }));
    }
  });

  it("a ridge that forks toward two clusters, with one mode", () => {
    const data = Array.from({ length: 30 }, (_, i) => (i % 2 === 0 ? -8 : 9) + 0.2 * Math.sin(i));
    const given = (u) =>
      logIntegral((mu) => logNormal(mu, 0, 9) + sum(data, (x) => logCauchy(x, mu, exp(u))), -40, 40, 4000);
    const truth = logIntegral((u) => logNormal(u, 1, 2) + given(u), -4, 5, 90);
    expectEvidence("x ~ cauchy(mu, s); mu ~ normal(0, 9); s ~ lognormal(1, 2)", data, truth);
  });

  it("a narrow ridge across the plateau of a vague prior", () => {
    const data = [-0.94, 0.18, -1.75];
    const density = (x, a, b) => log(0.4 * exp(logNormal(x, a, 1)) + 0.6 * exp(logNormal(x, b, 0.5)));
    const given = (a) => exp(logIntegral((b) => logNormal(b, 0, 4) + sum(data, (x) => density(x, a, b)), -30, 30, 600));
    const plateau = given(1000);
    const truth = log(plateau * (6800 - 40) + exp(logIntegral((a) => log(given(a)), -20, 20, 200))) - log(6800);
    expectEvidence(
      "x ~ mix(0.4, normal(a, 1), normal(b, 0.5)); a ~ uniform(-500, 6300); b ~ normal(0, 4)",
      data,
      truth,
    );
  });

  it("degrees of freedom whose prior has its mass beyond the doubles", () => {
    const data = [0.3, -0.5];
    const { logEvidence } = evidence(model("x ~ student_t(nu, 0, 1); nu ~ inv_gamma(1e-8, 1)"), data);
    expect(logEvidence).toBeCloseTo(
      sum(data, (x) => logNormal(x, 0, 1)),
      6,
    );
  });

  it("a thin banana", () => {
    const f = (a) => logNormal(a, 0, 2) + logNormal(1, a * a, sqrt(1 + 1e-4));
    expectEvidence("x ~ normal(a^2 + b, 0.01); a ~ normal(0, 2); b ~ normal(0, 1)", [1], logIntegral(f, -6, 6, 2000));
  });
});

describe("units", () => {
  const data = [0.5, -1.25, 0.75, 2, -0.25, 1.5];
  const evidenceAt = (family, offset, scale) => {
    const text = `x ~ ${family}(mu, s); mu ~ normal(${offset}, ${3 * scale}); s ~ half_cauchy(${scale})`;
    return (
      evidence(
        model(text),
        data.map((x) => offset + scale * x),
      ).logEvidence +
      data.length * log(scale)
    );
  };

  it.each(["normal", "cauchy", "gumbel", "laplace"])("do not matter to %s", (family) => {
    const plain = evidenceAt(family, 0, 1);
    for (const [offset, scale] of [
      [1e9, 1],
      [2 ** 30, 2 ** -15],
      [0, 1e-9],
      [0, 1e9],
      [0, 1e-100],
    ]) {
      expect(abs(evidenceAt(family, offset, scale) - plain)).toBeLessThan(1e-6);
    }
  });

  it("an outlier of 1e300 does not overflow a sum of squares", () => {
    const f = (u) => logNormal(u, 0, 500) + sum([1, 1e300], (x) => logNormal(x / exp(u), 0, 1) - u);
    expectEvidence("x ~ normal(0, s); s ~ lognormal(0, 500)", [1, 1e300], logIntegral(f, 685, 709, 2000));
  });
});

it("a forced method that cannot meet the tolerance is refused", () => {
  const m = model("x ~ laplace(mu, 1); mu ~ normal(0, 5)");
  expect(() => evidence(m, [0, 1, 3], { method: "gauss-hermite" })).toThrow(
    expect.objectContaining({ code: "CONDITION" }),
  );
});

describe("a support that moves with a covariate", () => {
  it("leaves a narrow range between rows of both signs", () => {
    const t = Array.from({ length: 200 }, (_, i) => (i % 5) - 2);
    const y = t.map((time, i) => 3 * time + 0.999 * (i % 2 === 0 ? 1 : -1));
    const truth = log(0.001 / 2000) - 200 * log(2);
    expectEvidence("y ~ uniform(b * t - 1, b * t + 1); b ~ uniform(-1000, 1000)", { y, t }, truth);
    expectEvidence("y ~ uniform(b * t - 1, b * t + 1); b ~ cauchy(3, 2000 / pi)", { y, t }, truth);
  });

  it("rules out data that no slope covers", () => {
    const m = model("y ~ uniform(b * t - 1, b * t + 1); b ~ normal(0, 3)");
    expect(evidence(m, { y: [3, 3], t: [1, -1] }).logEvidence).toBe(-Infinity);
    expect(evidence(m, { y: [3, 3], t: [1, 0] }).logEvidence).toBe(-Infinity);
  });
});

describe("overlapping modes", () => {
  it("the two halves of a peak that wraps around a circle", () => {
    // Over m the likelihood averages to I₀(kR)/(2π I₀(k))ⁿ. The integral of that over k is from SciPy.
    const text = "x ~ density(k * cos(x - m), -pi, pi); m ~ uniform(-pi, pi); k ~ half_cauchy(2)";
    expectEvidence(text, [3.1, -3.1, 3, 2.9, -2.8], -4.109642569379);
  });

  it("a spike on each observation, standing on the prior's plateau", () => {
    const data = [-1.9, -0.4, 0.1, 0.3, 1.2, 2.2];
    // Given which rows the first component took, its location integrates out row by row.
    const given = (s, row = 0, mean = 0, variance = 100) => {
      if (row === data.length) return 1;
      const [x, total] = [data[row], variance + s * s];
      const taken = given(s, row + 1, mean + (variance / total) * (x - mean), (variance * s * s) / total);
      const left = given(s, row + 1, mean, variance);
      return 0.2 * exp(logNormal(x, mean, sqrt(total))) * taken + 0.8 * exp(logNormal(x, 0, 1)) * left;
    };
    const truth = logIntegral((u) => u - exp(u) + log(given(exp(u))), -25, 4, 400);
    expectEvidence("x ~ mix(0.2, normal(m, s), normal(0, 1)); s ~ exponential(1); m ~ normal(0, 10)", data, truth);
  });

  it("the many places where a local optimisation stalls on a kink", () => {
    // With one row, a + b·t is normal with variance 1 + 4·t² = 2, and s integrates out to a Lomax density.
    const f = (r) => log(2 / (2 * (1 + abs(r)) ** 3)) + logNormal(2 - r, 0, sqrt(2));
    const text = "y ~ laplace(a + b * t, s); a ~ normal(0, 1); b ~ normal(0, 2); s ~ inv_gamma(2, 1)";
    const [coarse, fine] = [20000, 40000].map((steps) => logIntegral(f, -20, 20, steps));
    expectEvidence(text, { y: [2], t: [0.5] }, fine + (fine - coarse) / 3);
  });
});

it("orders that agree by chance on a skewed line are not believed", () => {
  const data = [43951086.952487975, 4810848.64192948, -640458.6990374987];
  const f = (u) => u + log(2.44e-7) - 2.44e-7 * exp(u) + sum(data, (x) => logCauchy(x, 0, exp(u)));
  expectEvidence("x ~ cauchy(0, s); s ~ exponential(2.44e-7)", data, logIntegral(f, 0, 22, 2000));
});
