// Any text gives a model, or an error that points into it. `npm run fuzz` tries twenty times as many.
import fc from "fast-check";
import { expect, test } from "vitest";
import { AsymbayesError, model } from "../../src/index.ts";

const RUNS = import.meta.env.MODE === "full" ? 40_000 : 2000;

/** Whether the text is a model. It throws unless a refusal is as promised. */
function isModel(text) {
  try {
    return model(text).columns.length > 0;
  } catch (error) {
    if (!(error instanceof AsymbayesError && ["MODEL", "LIMIT"].includes(error.code))) throw error;
    // A limit may be one of the whole text.
    if (error.code === "MODEL") expect(error.position?.offset, error.message).toBeLessThanOrEqual(text.length);
    return false;
  }
}

/** The share of the texts that are models. */
function fuzz(texts) {
  let built = 0;
  const count = (text) => {
    built += isModel(text);
  };
  fc.assert(fc.property(texts, count), { seed: 18, numRuns: RUNS });
  return built / RUNS;
}

/** Fills each # of one of the patterns from `part`. */
const filled = (part, ...patterns) =>
  fc.constantFrom(...patterns).chain((pattern) => {
    const [first, ...rest] = pattern.split("#");
    return fc.tuple(...rest.map(() => part)).map((parts) => first + rest.map((text, i) => parts[i] + text).join(""));
  });

const COMMON = ["0", "1", "2", "0.5", "a", "a", "b", "b"];
const RARE = ["inf", "1e308", "x", "y", "z", "d", "row", "g", "u", "u[g]", "v[g]", "u[row]", "u[h]", "`a b`", '"t"'];
const OF_COLUMNS = ["lag(y)", "lag(x, 2)", "lag(g)", '(g == "t")', '("t" != x)'];

const { number } = fc.letrec((tie) => ({
  number: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: fc.constantFrom(...COMMON), weight: 8 },
    { arbitrary: fc.constantFrom(...RARE, ...OF_COLUMNS), weight: 2 },
    filled(tie("number"), "# + #", "# * #", "(# < #)", "(# == #)", "if(#, #, #)", "min(#, #)", "max(#, #)"),
    filled(tie("number"), "Phi(#)", "tanh(#)", "log10(#)", "exp(#)", "lag(#)", "lag(y, #)", "u[#]"),
  ),
}));

const plainLaw = filled(
  number,
  ...["normal(#, 1)", "normal(#, #)", "poisson(#)", "bernoulli(#)", "gamma(#, 1)", "uniform(#, #)", "gev(#, 1, #)"],
  ...["beta_binomial(#, #, #)", "loglik(#)", "flat()", "log_flat()", "density(#, 0, 1)", "jeffreys(0, #)"],
  ...["categorical([#, #])", "categorical(#)", "dirichlet(2, #)", "discrete([0, 1], [#, #])"],
);
const wrapper = filled(number, "survival(@, #)", "censor(@, #, #)", "truncate(@, #, #)", "mix(#, @, normal(0, 1))");
const law = fc
  .tuple(plainLaw, fc.array(wrapper, { maxLength: 2, size: "xsmall" }))
  .map(([inner, wrappers]) => wrappers.reduce((text, outer) => outer.replace("@", text), inner));

const statement = fc.oneof(
  filled(law, "observe z ~ #", "observe x ~ #", "u[g] ~ #", "v[g] ~ #", "u[row] ~ #", "u[h] ~ #", "u[y] ~ #", "c ~ #"),
  filled(number, "d = #", "x = #", "u[g] = #", "`a b` = #", "row = #"),
  filled(
    number,
    "[c, d] ~ multi_normal([#, #], [[#, #], [#, 2]])",
    "observe [x, z] ~ multi_normal([#, #], [[1, 0], [0, #]])",
    "[u[g], v[g]] ~ multi_normal([#, 0], [[#, 0], [0, 1]])",
    "[c, d] ~ jeffreys([#, 0], [#, 1])",
  ),
);

test("statements of every form, put together at random", () => {
  const texts = fc
    .tuple(law, fc.array(statement, { maxLength: 2 }))
    .map(([first, more]) => [`y ~ ${first}`, ...more, "a ~ beta(2, 2)", "b ~ gamma(2, 1)"].join("; "));
  expect(fuzz(texts)).toBeGreaterThan(0.03);
});

const MODELS = [
  'y ~ binomial(n, inv_logit(eta)); eta = a * (g == "t") + u[g]; u[g] ~ normal(0, s); a ~ flat(); s ~ log_flat()',
  "y ~ normal(u[g] + v[h] * `a b`, 1); u[g] ~ normal(w[g], 1); w[g] ~ normal(0, 1); v[h] ~ normal(0, r); r = 2",
  "y ~ survival(weibull(k, exp(u[row])), x > 0); u[row] ~ gev(0, 1, 0.1); k ~ gamma(2, 1); half = k / 2",
  "y ~ censor(normal(a * lag(y, 2) + lag(z), 1), 0, inf); observe z ~ loglik(-if(z < a, 1, z)^2); a ~ normal(0, 1)",
  "[x, y] ~ multi_normal([a, b], [[1, r], [r, 1]]); [a, b] ~ multi_normal([0, 0], [[4, 1], [1, 4]]); r ~ beta(1, 1)",
].map((text) => text.match(/\w+|[=<>!]=|\S/g));

test("a model with tokens replaced, dropped or added", () => {
  const token = fc.constantFrom(...new Set(MODELS.flat()), "", "\n", "#", "'", "\\", "__proto__", "1e9", "-1", "0.5");
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(1), token), { minLength: 1, maxLength: 2 });
  const edited = (tokens, [at, length, added]) => tokens.toSpliced(at % tokens.length, length, added);
  const texts = fc
    .tuple(fc.constantFrom(...MODELS), edits)
    .map(([tokens, all]) => all.reduce(edited, tokens).join(" "));
  expect(fuzz(texts)).toBeGreaterThan(0.01);
});

const many = (count, partOf) => Array.from({ length: count }, (_, i) => partOf(i));

test.each([
  ["a long chain of definitions", `y ~ normal(d0, 1); ${many(300, (i) => `d${i} = d${i + 1} + 1`).join("; ")}`],
  ["a long chain of other names", `y ~ normal(d0, 1); ${many(1000, (i) => `d${i} = d${i + 1}`).join("; ")}`],
  ["definitions that double", `y ~ normal(d0, 1); ${many(60, (i) => `d${i} = d${i + 1} * sin(d${i + 1})`).join("; ")}`],
  [
    "a long chain of levels",
    `y ~ normal(u0[g], 1); ${many(300, (i) => `u${i}[g] ~ normal(u${i + 1}[g], 1)`).join(";")}`,
  ],
  ["a long chain of columns", many(300, (i) => `observe y${i} ~ normal(y${i + 1}, 1)`).join("; ")],
  ["nested indices", `y ~ normal(${"u[".repeat(9000)}g${"]".repeat(9000)}, 1)`],
  ["nested censoring", `y ~ ${"censor(".repeat(40)}poisson(1)${", 0, 9)".repeat(40)}`],
  ["a long row of comparisons", `y ~ normal(${"x < ".repeat(9000)}1, 1)`],
  ["a huge lag", "y ~ normal(lag(y, 1e300), 1)"],
  [
    "a long vector",
    `[${many(20, (i) => `y${i}`)}] ~ multi_normal([${many(20, () => 0)}], [${many(20, (i) => `[${many(20, (j) => (i === j ? 2 : "r"))}]`)}])`,
  ],
])("%s neither crashes nor hangs", (_, text) => {
  expect(() => isModel(text)).not.toThrow();
});
