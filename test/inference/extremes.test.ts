// Posteriors at the edge of what a search or a double can do. Each value is a closed form or the oracle's.
import { describe, expect, it } from "vitest";
import { evidence, model, posteriorTail, redundancy } from "../../src/index.ts";
import { near } from "../expectations.js";
import HARD_CASES from "./hard-cases.json";

const { exp, log, PI } = Math;

function expectEvidence(text, data, truth, options) {
  const { logEvidence, error } = evidence(model(text), data, options);
  expect(Math.abs(logEvidence - truth)).toBeLessThanOrEqual(error + 1e-8);
}

it("finds the mass on both sides of a funnel's tip", () => {
  // The location's prior is flat wherever the likelihood matters, so the evidence is its density.
  expectEvidence("x ~ normal(m, s); m ~ uniform(-4, 1); s ~ exponential(670)", [0.0018], -log(5));
});

it("sums zeros under priors whose mass lies below the least double", () => {
  expectEvidence(
    "x ~ neg_binomial(m, k); m ~ gamma(0.01, 0.01); k ~ gamma(0.01, 0.01)",
    [0, 0, 0, 0, 0],
    -0.00451822997,
  );
});

it("counts the rounding that an exponential magnifies", () => {
  const m = model("x ~ gumbel(mu, 0.000001); mu ~ normal(0, 1)");
  const { logUpper, error } = posteriorTail(m, [0], { parameter: "mu", center: 0, epsilon: 0.0000437 });
  expect(Math.abs(logUpper - -9.520699529632627e18)).toBeLessThanOrEqual(error);
  expect(error).toBeLessThan(1e-13 * -logUpper);
});

it("finds a tail in which the density overflows wherever the prior has its mass", () => {
  const m = model("x ~ gumbel(a * g + b * (1 - g), 0.001); a ~ uniform(-1, 1000); b ~ normal(0, 1)");
  const { logUpper, error } = posteriorTail(m, { x: [0, 0], g: [1, 0] }, { parameter: "a", center: 0, epsilon: 0.005 });
  // exp(a / 0.001) is exponential.
  expect(Math.abs(logUpper + exp(5))).toBeLessThanOrEqual(error);
});

it("follows a ridge that crosses the border between two modes", () => {
  const m = model("x ~ normal(a * b, 1); a ~ mix(0.5, normal(0, 0.882), normal(0, 10)); b ~ laplace(0.389, 11.7)");
  const options = { parameter: "b", center: 1.47, epsilon: 0.00364, counts: [10000] };
  const { logLower, error } = posteriorTail(m, [0.7682247446076688], options);
  expect(Math.abs(logLower + 0.41888476456)).toBeLessThanOrEqual(error + 1e-8);
});

it("finds the faint mode at the other sign of a sign-symmetric model", () => {
  const m = model("x ~ normal(a * abs(t - b), 0.5); a ~ cauchy(0, 0.116); b ~ uniform(-868, 1370)");
  const data = {
    x: [
      1.35, -0.64, 0.69, 1.32, -0.25, 2.04, 1.51, 1.34, 1.01, 1.14, 0.78, 1.62, 0.12, 0.66, 0.27, 0.16, -0.47, 0.07,
      1.55, 1.11, 0.58, 0.65, 0.67, -0.45, -0.67, 0.6, 2.13, 0.58, 0.73, 0.29,
    ],
    t: [
      0.21, -1.16, 0.03, 1.5, -1.5, 0.59, 1.96, 1.44, 0.02, 1.33, 0.72, 1.78, 0.48, -0.77, -1.14, -1.68, -0.15, -1.71,
      1.32, 1.78, 0.6, -1.13, -0.39, -1.32, -1.83, 0.89, 1.49, -0.86, 1.11, -0.31,
    ],
  };
  const { logLower, error } = posteriorTail(m, data, { parameter: "a", center: 0.497, epsilon: 0.286 });
  expect(Math.abs(logLower + 5.327509986)).toBeLessThanOrEqual(error + 2e-8);
});

it("integrates a regression with fewer rows than coefficients", () => {
  const text = "x ~ normal(a + b * t, s); a ~ normal(-14500000, 46800000); b ~ normal(-1300000, 457000)";
  expectEvidence(`${text}; s ~ gamma(0.89, 1.88e-8)`, { x: [-156355982.678464], t: [1.57] }, -21.2104214238);
});

it("keeps the error of a normalising constant small enough to count a million times", () => {
  const under = (likelihood) =>
    evidence(model(`x ~ ${likelihood}; k ~ gamma(2, 1)`), [0.3, 0.9], { counts: [6e5, 4e5] });
  const [found, known] = ["density(-k * x, 0, 2)", "truncate(exponential(k), 0, 2)"].map(under);
  expect(Math.abs(found.logEvidence - known.logEvidence)).toBeLessThanOrEqual(found.error + known.error);
});

it("integrates a regression with as many rows as coefficients", () => {
  const text = "x ~ normal(a + b * t, s); a ~ normal(-15, 183); b ~ cauchy(0, 24.2); s ~ half_cauchy(0.71)";
  expectEvidence(text, { x: [-26.510741079033764, 53.58314903212187], t: [-0.647, -1.04] }, -14.005985108);
});

it("does not step over a peak whose width rounding has blurred", () => {
  const options = { parameter: "s", center: 2.47, epsilon: 0.00455, counts: [5000, 95000] };
  const m = model("x ~ gumbel(0, s); s ~ lognormal(0, 1.52)");
  const { logLower, error } = posteriorTail(m, [-74, 30], options);
  expect(
    Math.abs(logLower + evidence(m, [-74, 30], { counts: options.counts }).logEvidence + 5.422930234848754e16),
  ).toBeLessThanOrEqual(error);
});

it("finds both signs of a product", () => {
  const m = (prior) => model(`x ~ normal(a * b, 1); a ~ ${prior}; b ~ mix(0.5, normal(0, 0.00256), normal(0, 10))`);
  const [both, one] = ["normal(0, 8.67)", "half_normal(8.67)"].map((prior) =>
    evidence(m(prior), [-7.9], { counts: [10] }),
  );
  expect(Math.abs(both.logEvidence - one.logEvidence)).toBeLessThanOrEqual(both.error + one.error);
});

it("never lets a sum of squares round below 0", () => {
  const text = "x ~ normal(a + b * t, s); a ~ normal(0.0000256, 0.00096); b ~ normal(0.00000875, 0.000364)";
  expectEvidence(
    `${text}; s ~ half_cauchy(0.00000459)`,
    { x: [0.000002382041020458263, 0.0000015511657191199415], t: [-1.28, -0.663] },
    13.491555996,
  );
});

it("is not fooled by two lattices that agree by chance", () => {
  const text = "x ~ logistic(m, s); m ~ uniform(-3800, 31.8); s ~ half_cauchy(6.93)";
  expectEvidence(text, [-0.21869759406395822, -0.6541595495044584], -11.131999043);
});

describe("a regression with uniform noise", () => {
  const text = (slope) => `x ~ uniform(a + b * t - 1, a + b * t + 1); a ~ uniform(-1e4, 1e4); b ~ ${slope}`;
  // a − b and a + b each lie in a range of width 0.01, around 100 and 300.
  const data = { x: [99.005, 100.995, 299.005, 300.995], t: [-1, -1, 1, 1] };
  const logVolume = log((0.01 * 0.01) / 2) - 4 * log(2) - log(2e4);

  it("finds the small region that the data allows", () => {
    expectEvidence(text("uniform(-500, 500)"), data, logVolume - log(1000));
  });

  it("finds it under each part of a mixed prior", () => {
    const logPrior = log(0.5) - 0.5 * (100 / 1e5) ** 2 - log(1e5 * Math.sqrt(2 * PI));
    expectEvidence(text("mix(0.5, normal(0, 5), normal(0, 1e5))"), data, logVolume + logPrior);
  });

  it("gives a tail that cuts the region, and 0 for one beyond it", () => {
    const options = { parameter: "b", center: 99, epsilon: 1.0025 };
    const { logUpper, logLower, error } = posteriorTail(model(text("uniform(-500, 500)")), data, options);
    expect(Math.abs(logUpper - log(1 / 8))).toBeLessThanOrEqual(error + 1e-8);
    expect(logLower).toBe(-Infinity);
  });

  it("integrates from a mode in a corner of the region", () => {
    const x = [
      2.744122770452425, -2.2449518328364935, 5.074187091695145, 3.164060352330431, 4.465753971166536,
      3.6773664222081752, 5.022438181230053, -0.9766657922159885, 1.1083353421918303, 3.7452414454083884,
    ];
    const t = [0.116, 1.9, -1.8, -0.137, -1.77, -0.747, -1.29, 1.83, 0.301, -1.19];
    const priors = "a ~ truncate(cauchy(0, 1), -4, inf); b ~ student_t(3, 0, 5)";
    expectEvidence(`x ~ uniform(a + b * t - 1, a + b * t + 1); ${priors}`, { x, t }, -15.539947898);
  });

  it("has no evidence where no line passes all the rows", () => {
    const bent = { x: [0, 5, 0], t: [-1, 0, 1] };
    expect(evidence(model(text("normal(0, 1)")), bent).logEvidence).toBe(-Infinity);
  });

  it("leaves a slope to its prior where the covariate is always 0", () => {
    expectEvidence("x ~ uniform(b * t - 1, b * t + 1); b ~ normal(0, 1)", { x: [0.1, 0.2], t: [0, 0] }, -2 * log(2));
  });
});

it("two orders of a rule that agree by chance are not believed", () => {
  const { logEvidence, error } = evidence(model("x ~ neg_binomial(5, k); k ~ half_normal(6)"), [24, 4, 4]);
  expect(Math.abs(logEvidence + 12.537576987044305)).toBeLessThanOrEqual(error);
});

it("a lattice does not stop before it has resolved a narrow arm", () => {
  const m = model("x ~ poisson(a + b); a ~ half_normal(6); b ~ inv_gamma(3.79, 0.518)");
  const { logEvidence, error } = evidence(m, [13, 5, 10, 9, 7]);
  expect(Math.abs(logEvidence + 13.947235855890314)).toBeLessThanOrEqual(error + 3e-9);
});

it("a tail of a robust regression finds the best line within it", () => {
  const m = model("x ~ cauchy(a + b * t, 1); a ~ logistic(118, 3); b ~ truncate(cauchy(0, 1), -4, inf)");
  const x = [
    -0.4158249898270496, -7.700378853591646, 1.3041486178822757, -1.8316829856302266, 0.1140769576057008,
    -5.0231538507752695, 3.527910830254124, 23.072183198865726,
  ];
  const t = [
    0.4407316450960934, -0.316021675709635, -1.3839420997537673, -0.28386990865692496, 1.383724372368306,
    -1.83865679288283, -0.821341133210808, -0.15535326255485415,
  ];
  const counts = [1008, 870, 964, 1025, 1118, 1403, 1700, 1912];
  const tail = posteriorTail(m, { x, t }, { parameter: "b", center: 1.27, epsilon: 0.000306, counts });
  expect(Math.abs(tail.logLower + 337.19823542831)).toBeLessThanOrEqual(tail.error + 5e-9);
});

it("a mixture of scales finds the cluster that its narrow part fits", () => {
  const m = model("x ~ mix(0.9, normal(m, s), normal(m, 10 * s)); m ~ cauchy(-45100, 1690); s ~ weibull(3.88, 3000)");
  const counts = [1154, 878, 859, 1327, 1327, 1195, 1577, 1683];
  const { logEvidence } = evidence(m, [3400, -210, -120, -220, 4000, 3000, 3200, 3300], { counts });
  expect(logEvidence).toBeCloseTo(-87078.234, 2);
});

// The values are those of the thorough oracle in test/calibration, and `slack` is its error.
it.each(HARD_CASES)("is right for $title", ({ text, data, options, field, value, slack }) => {
  const result = (field === "logEvidence" ? evidence : posteriorTail)(model(text), data, options);
  expect(Math.abs(result[field] - value)).toBeLessThanOrEqual(result.error + slack);
});

// These values are mpmath's, at 25 digits.
describe("a likelihood that levels off", () => {
  it("cuts the prior off where its flat top ends", () => {
    expectEvidence("x ~ logistic(m, 0.001); m ~ normal(0, 1)", [-3, 3.2], -6186.186535434615);
  });

  it("leaves a low plateau as wide as a vague prior", () => {
    const text = "x ~ mix(0.3, normal(m, 1), normal(0, 1)); m ~ normal(0, 1e6)";
    expectEvidence(text, [-1.62], -57.71248163566918, { counts: [26] });
  });

  it("leaves one in a plane", () => {
    const text = "x ~ normal(a + 1 / (1 + b ^ 2), 1); b ~ normal(0, 1e6); a ~ normal(0, 0.01)";
    expectEvidence(text, [1.3], -40.26694443328398, { counts: [26] });
  });
});

it("does not take a cliff beside a wide mode for noise", () => {
  // The likelihood is a Gumbel's survival function in 1.31 a, whose mean is −γ.
  const logEvidence = log((413 - 0.5772156649015329 / 1.31) / 906);
  expectEvidence("x ~ poisson(exp(a * t)); a ~ uniform(-413, 493)", { x: [0], t: [1.31] }, logEvidence);
});

it("counts the rounding of a range whose center is far larger, or refuses", () => {
  const text = (half) => `x ~ uniform(m - ${half}, m + ${half}); m ~ normal(1e6, 1)`;
  expectEvidence(text(1e-4), [1e6], -0.5 * log(2 * PI));
  expect(() => evidence(model(text(1e-9)), [1e6])).toThrow(expect.objectContaining({ code: "CONVERGENCE" }));
});

it("refuses to simulate a posterior that is narrower than the rounding from its prior's ends", async () => {
  const m = model("x ~ normal(m, 1); m ~ uniform(-1e16, 1e16)");
  const simulated = redundancy(m, { truth: { m: 0.3 }, n: 100, method: "simulation", workers: 1 });
  await expect(simulated).rejects.toThrow(/too narrow for doubles/);
});

it("counts the digits of ε that a far center swallows", () => {
  const [near, far] = [0, 1e9].map((center) => {
    const m = model(`x ~ normal(m, 0.001); m ~ normal(${center}, 100)`);
    return posteriorTail(m, [center - 1 / 1024, center + 1 / 1024], { parameter: "m", center, epsilon: 0.0123 });
  });
  expect(Math.abs(far.logUpper - near.logUpper)).toBeLessThanOrEqual(far.error);
  expect(far.error).toBeLessThan(0.002);
});

// The three references below are from the calibration's oracle.
it("a beta law of groups keeps the mass of a vague prior where its shapes are below rounding", () => {
  const m = model("y ~ binomial(t, u[g]); u[g] ~ beta(k * p, k * (1 - p)); k ~ gamma(0.01, 0.00917); p = 0.0711");
  const data = { y: [0, 0, 0, 0, 0, 0, 0], t: [21, 27, 6, 14, 31, 32, 7], g: [3, 4, 2, 2, 4, 1, 0] };
  const { logEvidence, error } = evidence(m, data, { tolerance: 0.05 });
  near(logEvidence, -0.41550839, error);
});

it("an intercept that the rows bound below keeps the mass of a vague prior where it underflows", () => {
  const m = model("y ~ poisson(a + b * lag(y)); b ~ uniform(0, 1); a ~ gamma(0.001, 0.000365)");
  const { logEvidence, error } = evidence(m, { y: [1, 1, 3, 5, 6, 6, 3] }, { tolerance: 1e-3 });
  near(logEvidence, -13.97995965, error);
});

it("a sum whose terms rise steeply to a bound is right where its two rules nearly agree", () => {
  const m = model("x ~ poisson(n * p); n ~ poisson(27.9); p ~ uniform(0.1, 0.8)");
  const { logEvidence, error } = evidence(m, [60, 150, 0, 30, 90], { counts: [31, 11, 26, 14, 18] });
  near(logEvidence, -2561.3301421027, error);
});

it("three Gauss–Hermite orders that share an error by chance are not believed", () => {
  const m = model("x ~ cauchy(m, 1e-6); m ~ normal(-1.4e-6, 7.64e-7)");
  const { logEvidence, error } = evidence(m, [4.957630114749386e-5, 1.4277542526825199e-6]);
  near(logEvidence, 15.487878221774015, error);
});

it.each([1e-3, 1e-6])("a line that starts on a spike keeps the mass between its far nodes, to %f", (tolerance) => {
  const m = model("x ~ laplace(m, s); m ~ logistic(0, 0.003); s ~ exponential(981)");
  const options = { parameter: "s", center: 0.000426, epsilon: 0.00017, tolerance };
  const { logLower, error } = posteriorTail(m, [0.000157527734726164], options);
  near(logLower, -1.445135006139127, error + 1.6e-8);
});

it("a tail so deep that rounding makes spikes still settles", () => {
  const m = model("x ~ gumbel(m, s); m ~ gumbel(208, 5); s ~ weibull(2.35, 3)");
  const options = { parameter: "m", center: 0.712, epsilon: 0.499 };
  const { logLower } = posteriorTail(m, [0.7336733892092476, 5.333097955487398], options);
  // The prior's own tail is all that shows at this size.
  near(logLower / -Math.exp((208 - 0.213) / 5), 1, 1e-11);
});
