import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AsymbayesError, evidence, model, sample } from "../../src/index.js";
import { LIMITS } from "../../src/limits.js";
import { FAMILIES } from "../../src/model/distributions/registry.js";
import { structureOf } from "../../src/model/model.js";

const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });
const times = (count, item) => Array.from({ length: count }, (_, i) => item(i));

test("a model lists its names, and cannot be changed", () => {
  const text = "y ~ normal(a + b * dose, s * age); s ~ gamma(2, b^2); a ~ normal(0, 1); b ~ normal(a, 1)";
  const built = model(text);
  expect(built).toEqual({
    text,
    observed: "y",
    covariates: ["dose", "age"],
    parameters: ["s", "a", "b"],
    dimension: 3,
    columns: ["y", "dose", "age"],
    textColumns: [],
    indexed: [],
    derived: [],
  });
  expect([built, built.parameters, built.covariates].every(Object.isFrozen)).toBe(true);
});

test.each([
  ["p ~ dirichlet([1, 2, 3])", 2],
  ["p ~ dirichlet(1000, 0.5)", 999],
  ["p ~ dirichlet(3, a); a ~ gamma(1, 1)", 3],
])("a categorical model with %s has dimension %i", (priors, dimension) => {
  expect(model(`x ~ categorical(p); ${priors}`).dimension).toBe(dimension);
});

test.each(["log(z)", "sqrt(z)", "log1p(z)", "z^a"])("a row in which %s is no number is named", (term) => {
  const built = model(`x ~ normal(a + ${term}, 1); a ~ gamma(2, 1)`);
  expect(() => evidence(built, { x: [1, 2], z: [3, -2] })).toThrow(refusal("DATA", "Row 2"));
});

test("a truncation that leaves nothing at some θ gives that θ no likelihood", () => {
  // For a below 1 the density is 1/(1 − a) on [a, 1], so the evidence is ½ ∫ da/(1 − a) up to ½.
  const built = model("x ~ truncate(uniform(0, 1), a, 3); a ~ uniform(0, 2)");
  expect(evidence(built, [0.5]).logEvidence).toBeCloseTo(Math.log(Math.LN2 / 2), 6);
});

test("a discrete law can be truncated to one value", () => {
  expect(Array.from(sample("truncate(poisson(3), 2, 2)", { n: 3 }))).toEqual([2, 2, 2]);
});

describe("MODEL", () => {
  test.each([
    [undefined, "written as text"],
    ["", "Expected a statement"],
    ["# only a comment", "Expected a statement"],
    ["1 ~ normal(0, 1)", "Expected a statement"],
    ["x = normal(0, 1)", "needs a statement such as"],
    ["x ~ normal(0, 😀)", 'character "😀"'],
    ["x normal(0, 1)", 'Expected "~"'],
    ["x ~\nnormal(0, 1)", "the statement ends"],
    ["x ~ normal(0, 1) y ~ normal(0, 1)", "or a new line"],
    ["x ~ normal(0, 1", "the text ends"],
    ["x ~ normal((0, 1)", 'Expected ")"'],
    ["x ~ normal(0, 1,)", "a number, a name or a bracket"],
    ["x ~ normal", "Expected a distribution"],
    ["x ~ gama(1, 1)", "Did you mean gamma?"],
    ["x ~ normal(0)", "normal(mu, sigma) takes 2 arguments, not 1"],
    ["x ~ normal(lgo(2), 1)", "Did you mean log"],
    ["x ~ normal(exp(1, 2), 1)", "exp takes 1 argument"],
    ["x ~ normal([0], 1)", "not a list"],
    ["pi ~ normal(0, 1)", "pi is a constant"],
    ["x ~ normal(m, 1); m ~ normal(0, 1); m ~ normal(0, 2)", "twice"],
    ["x ~ normal(x, 1)", "x is observed"],
    ["x ~ normal(mu, tau); mu ~ normal(0, tua); tau ~ gamma(1, 1)", "tua has no prior. Did you mean tau?"],
    ["x ~ normal(a, 1); a ~ normal(b, 1); b ~ normal(a, 1)", "a → b → a"],
    ["x ~ normal(a, 1); a ~ normal(a, 1)", "a → a"],
    ["x ~ normal(0, 0)", "must be positive and finite, not 0"],
    ["x ~ normal(inf, 1)", "must be finite"],
    ["x ~ normal(log(-1), 1)", "must be finite"],
    ["x ~ normal(0, -exp(s) - 1); s ~ normal(0, 1)", "must be positive"],
    ["x ~ normal(0, s); s ~ normal(0, 1)", "the prior of s goes beyond"],
    ["x ~ bernoulli(1.5)", "between 0 and 1"],
    ["x ~ binomial(2.5, 0.5)", "a whole number"],
    ["x ~ uniform(1, 1)", "below its upper end"],
    ["x ~ normal(m, 1); m ~ uniform(-inf, inf)", "must be finite"],
    ["x ~ normal(m, 1); m ~ density(0, -inf, inf)", "improper"],
    ["x ~ normal(0, s); s ~ density(-log(s), 0, 1)", "improper"],
    ["x ~ normal(m, 1); m ~ jeffreys(-inf, inf)", "improper"],
    ["x ~ density(-inf, 0, 1)", "no mass"],
    ["x ~ truncate(gamma(2, 1), -2, -1)", "no mass"],
    ["x ~ truncate(exponential(1), -2, -1)", "no mass"],
    ["x ~ truncate(poisson(2), 0.2, 0.8)", "no mass"],
    ["x ~ truncate(normal(0, 1), 2, 1)", "no mass"],
    ["x ~ truncate(normal(0, 1), 1, 1)", "no mass"],
    ["x ~ truncate(uniform(0, 1), 2, 3)", "no mass"],
    ["x ~ density(0, 2, 1)", "below its upper end"],
    ["x ~ normal((-1)^z, 1)", "no number"],
    ["x ~ truncate(discrete([1, 5], [0.5, 0.5]), 2, 3)", "keep at least one value"],
    ["x ~ truncate(mix(0.5, poisson(1), normal(0, 1)), 0, 1)", "each by itself"],
    ["x ~ mix(0.5, poisson(1), normal(0, 1))", "cannot mix discrete and continuous"],
    ["x ~ mix(2, normal(0, 1), normal(1, 1))", "weight of mix"],
    ["x ~ discrete(1, [1])", "square brackets"],
    ["x ~ discrete([], [])", "square brackets"],
    ["x ~ discrete([1, 2], [1])", "2 values, but 1 probabilities"],
    ["x ~ discrete([1, 1], [0.5, 0.5])", "each listed once"],
    ["x ~ discrete([1, 2], [0.5, 0.6])", "add up to 1"],
    ["x ~ discrete([1, 2], [1.5, -0.5])", "0 or more"],
    ["x ~ categorical(p); p ~ beta(1, 1)", "dirichlet(3, 1)"],
    ["x ~ dirichlet(3, 1)", "only be the prior"],
    ["x ~ bernoulli(p); p ~ dirichlet(2, 1)", "needs the likelihood categorical(p)"],
    ["x ~ categorical(p); p ~ dirichlet(1, 2, 3)", "Write dirichlet"],
    ["x ~ categorical(p); p ~ dirichlet([1])", "at least two"],
    ["x ~ categorical(p); p ~ dirichlet(k, 1); k ~ poisson(3)", "must be a number"],
    ["x ~ jeffreys(0, 1)", "all the parameters"],
    ["x ~ normal(m, s); m ~ jeffreys(0, 1); s ~ gamma(1, 1)", "all the parameters"],
    ["x ~ normal(m * z, 1); m ~ jeffreys(0, 1)", "no covariate"],
    ["x ~ uniform(0, t); t ~ jeffreys(1, 2)", "does not move"],
  ])("%j is refused with %j", (text, words) => {
    expect(() => model(text)).toThrow(refusal("MODEL", words));
  });

  test.each([
    ["normal(mu, 1)", "a number in the place of mu"],
    ["x ~ normal(0, 1)", "just a distribution"],
    ["jeffreys(0, 1)", "needs a model"],
  ])("%j cannot stand alone", (text, words) => {
    expect(() => sample(text, { n: 1 })).toThrow(refusal("MODEL", words));
  });

  test("a copy of a model is no model", () => {
    expect(() => evidence({ ...model("x ~ poisson(1)") }, [1])).toThrow(refusal("MODEL", "result of model(text)"));
  });
});

describe("LIMIT", () => {
  const priors = (count) => times(count, (i) => `a${i} ~ gamma(1, 1)`).join(";");

  test.each([
    ["characters", LIMITS.modelLength, (size) => "x ~ poisson(1)".padEnd(size)],
    ["brackets", LIMITS.nesting - 1, (size) => `x ~ poisson(${"(".repeat(size)}1${")".repeat(size)})`],
    ["terms", LIMITS.terms - 6, (size) => `x ~ normal(${times(size, (i) => `z${i}`).join("+")}, 1)`],
    ["signs", LIMITS.nesting - 1, (size) => `x ~ normal(${"-".repeat(size)}1, 1)`],
    [
      "factors around brackets",
      LIMITS.nesting - 1,
      (size) => `x ~ normal((z${"*z".repeat(100)})${"/z".repeat(size - 100)}, 1)`,
    ],
    ["operations", LIMITS.operations - 1, (size) => `x ~ categorical([${times(size - 1, (i) => `exp(z${i})`)}])`],
    [
      "truncations",
      LIMITS.truncations,
      (size) => `x ~ ${"truncate(".repeat(size)}cauchy(z, 1)${", 0, 1)".repeat(size)}`,
    ],
    ["parameters", LIMITS.dimension + LIMITS.closedForms, (size) => `x ~ poisson(a0); ${priors(size)}`],
    ["values", LIMITS.listedValues, (size) => `x ~ categorical([${times(size, () => 1 / size)}])`],
    ["symbols", LIMITS.categories, (size) => `x ~ categorical(p); p ~ dirichlet(${size}, 1)`],
    [
      "symbols beside a parameter",
      LIMITS.dimension,
      (size) => `x ~ categorical(p); p ~ dirichlet(${size}, a0); ${priors(1)}`,
    ],
  ])("the number of %s can be %i, but not two more", (_, limit, textOf) => {
    expect(model(textOf(limit)).observed).toBe("x");
    expect(() => model(textOf(limit + 2))).toThrow(refusal("LIMIT", "at most"));
  });

  test("priors that each rest on the next cannot add up to more than the stack holds", () => {
    const chain = times(9, (i) => `a${i} ~ uniform(${"sin(".repeat(190)}a${i + 1}${")".repeat(190)}, 2)`).join(";");
    const m = model(`x ~ cauchy(a0, 1); ${chain}; a9 ~ uniform(0, 1)`);
    expect(() => evidence(m, [1])).toThrow(refusal("LIMIT", "on top of one another"));
  });

  test("the 2³⁰ kinks of a parameter under nested absolute values are not listed", () => {
    const m = model(`x ~ normal(${"abs(".repeat(30)}a${" - 0.1)".repeat(30)}, 1); a ~ uniform(-5, 5)`);
    // The mean is |a| − 3 beyond 3, and a zigzag from 0 to 0.1 within.
    const mass = 0.4 * 0.341345 + 0.6 * 0.254047;
    expect(evidence(m, [1], { tolerance: 1e-3 }).logEvidence).toBeCloseTo(Math.log(mass), 2);
  });

  test("a large categorical model cannot be integrated symbol by symbol", () => {
    expect(() => structureOf(model("x ~ categorical(p); p ~ dirichlet(100, 1)"))).toThrow(refusal("LIMIT", "symbols"));
  });

  test("mixed priors cannot have too many combinations", () => {
    const mixed = times(9, (i) => `a${i} ~ mix(0.5, discrete([0], [1]), normal(0, 1))`).join(";");
    const text = `x ~ cauchy(${times(9, (i) => `a${i}`).join("+")}, 1); ${mixed}`;
    expect(() => evidence(model(text), [1])).toThrow(refusal("LIMIT", `${LIMITS.priorComponents}`));
  });
});

describe("any text gives a model or an AsymbayesError", () => {
  /** How many of the texts were models. */
  function fuzz(texts, numRuns) {
    let built = 0;
    const isHandled = (text) => {
      try {
        built += model(text).text === text;
      } catch (error) {
        if (!(error instanceof AsymbayesError && ["MODEL", "LIMIT"].includes(error.code))) throw error;
      }
    };
    fc.assert(fc.property(texts, isHandled), { seed: 1, numRuns });
    return built;
  }

  const atom = fc.constantFrom("0", "1", "2", "0.5", "0.5", "3", "1e308", "1e-320", "inf", "pi", "a", "b", "x", "z");
  const { law } = fc.letrec((tie) => ({
    number: fc.oneof(
      { maxDepth: 3 },
      { arbitrary: atom, weight: 6 },
      fc.tuple(tie("number"), fc.constantFrom(..."+-*/^"), tie("number")).map((parts) => parts.join("")),
      fc
        .tuple(fc.constantFrom("-", "exp", "log", "sqrt", "abs", "lgamma", "logit"), tie("number"))
        .map(([f, x]) => `${f}(${x})`),
    ),
    list: fc.array(tie("number"), { maxLength: 2 }).map((items) => `[${items}]`),
    law: fc.constantFrom(...FAMILIES.values()).chain(({ name, parameters }) => {
      const kindOf = (parameter) => (/^[AB]$/.test(parameter) ? "law" : parameter[0] === "[" ? "list" : "number");
      return fc.tuple(...parameters.map((parameter) => tie(kindOf(parameter)))).map((items) => `${name}(${items})`);
    }),
  }));
  const wellFormed = fc.tuple(law, law, law).map(([x, a, b]) => `x ~ ${x}; a ~ ${a}; b ~ ${b}`);

  test("when it is well formed", () => {
    expect(fuzz(wellFormed, 5000)).toBeGreaterThan(50);
  });

  test("when a piece of a model is replaced", () => {
    const text =
      "x ~ mix(w, normal(-m^2, 1), truncate(cauchy(0, 1), 0, inf)) # note\nw ~ beta(1, 1); m ~ discrete([0, 1], [.5, .5])";
    const piece = fc.oneof(fc.string({ unit: "binary", maxLength: 2 }), fc.string({ maxLength: 2 }), atom);
    const edits = fc.tuple(fc.nat(text.length), fc.nat(4), piece);
    const edited = edits.map(([at, length, added]) => text.slice(0, at) + added + text.slice(at + length));
    expect(fuzz(edited, 3000)).toBeGreaterThan(50);
  });
});

test("a number of trials must be whole, as a parameter and as an expression in the data", () => {
  expect(() => model("y ~ binomial(k, 0.5); k ~ uniform(0, 3)")).toThrow(/Give k a discrete prior/);
  const halves = model("y ~ binomial(n / 2, p); p ~ uniform(0, 1)");
  expect(() => evidence(halves, { y: [1], n: [3] })).toThrow(/Row 1/);
  expect(evidence(halves, { y: [1], n: [8] }).logEvidence).toBeCloseTo(-Math.log(5), 9);
});
