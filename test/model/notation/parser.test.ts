import { describe, expect, test } from "vitest";
import { logLikelihood, model, sample } from "../../../src/index.js";
import { parseDistribution, parseModel } from "../../../src/model/notation/parser.js";

/** A syntax tree with every bracket written out. */
function bracketed(syntax) {
  const items = syntax.items?.map(bracketed);
  if (!items) return String(syntax.name ?? syntax.value);
  if (syntax.kind === "call") return `${syntax.name}(${items})`;
  if (syntax.kind === "list") return `[${items}]`;
  return syntax.kind === "negation" ? `(-${items})` : `(${items.join(syntax.kind)})`;
}

const statementsOf = (text) => parseModel(text).map((each) => `${each.variables[0].name}~${bracketed(each.right)}`);

test.each([
  ["a + b * c", "(a+(b*c))"],
  ["a - b - c", "((a-b)-c)"],
  ["a / b * c", "((a/b)*c)"],
  ["a ^ b ^ c", "(a^(b^c))"],
  ["-x^2", "(-(x^2))"],
  ["2^-x * y", "((2^(-x))*y)"],
  ["-a * b", "((-a)*b)"],
  ["a - -b + +c", "((a-(-b))+c)"],
  ["(a + b) * f(c, [1, -2])", "((a+b)*f(c,[1,(-2)]))"],
  ["1e3 + .5 + 2. + 1E-2", "(((1000+0.5)+2)+0.01)"],
])("%s binds as %s", (text, expected) => {
  expect(bracketed(parseDistribution(text))).toBe(expected);
});

test.each([
  "x ~ f(a, 1); a ~ g(2)",
  "x~f(a,1)\na~g(2)\n",
  "x ~ f(a, 1)\r\n\r\na ~ g(2);;",
  "x ~ f(a, 1)\ra ~ g(2)",
  "# one; two ~ (\n\tx ~ f(a, 1) # three\na ~ g(2) # four",
  "x ~ f(\n  a, # inside brackets\n  1\n)\na ~ g(2)",
  "\uFEFFx\u00A0~ f(a, 1); a ~ g(2)",
])("%j is the same two statements", (text) => {
  expect(statementsOf(text)).toEqual(["x~f(a,1)", "a~g(2)"]);
});

test.each([
  ["x ~ normal(0 1)", 13, 1, 14],
  ["x ~ normal(0, 1", 15, 1, 16],
  ["x ~ normal(m, 1)\nm ~ norm(0, 1)", 21, 2, 5],
  ["# é\r\n\r\nx ~ normal(0, -1)", 21, 3, 15],
  ["x ~ normal(0,\r 1 $)", 17, 2, 4],
])("the error in %j has its position", (text, offset, line, column) => {
  const message = expect.stringContaining(`(line ${line}, column ${column})`);
  expect(() => model(text)).toThrow(expect.objectContaining({ position: { offset, line, column }, message }));
});

describe("names", () => {
  const NAMES = [
    "__proto__",
    "constructor",
    "toString",
    "hasOwnProperty",
    "beta",
    "normal",
    "exp",
    "σ",
    "Sepal.Width",
    "e1",
  ];
  const STANDARD = -0.5 - 0.5 * Math.log(2 * Math.PI);

  test.each(NAMES)("%s can be a parameter", (name) => {
    const built = model(`x ~ normal(${name}, 1); ${name} ~ beta(1, 1)`);
    expect(built.parameters).toEqual([name]);
    expect(logLikelihood(built, [1.5], { at: { [name]: 0.5 } })).toBeCloseTo(STANDARD, 14);
  });

  test.each(NAMES)("%s can be a column", (name) => {
    const built = model(`x ~ normal(m * ${name}, 1); m ~ normal(0, 1)`);
    expect(logLikelihood(built, { x: [7], [name]: [3] }, { at: { m: 2 } })).toBeCloseTo(STANDARD, 14);
    expect(() => logLikelihood(built, { x: [7] }, { at: { m: 2 } })).toThrow(`no column ${name}`);
  });

  test.each(["__proto__", "constructor"])("%s is no distribution and no function", (name) => {
    expect(() => model(`x ~ ${name}(1)`)).toThrow(`no distribution ${name}`);
    expect(() => model(`x ~ poisson(${name}(1))`)).toThrow(`no function ${name}`);
  });

  test("pi and inf are constants", () => {
    const [x] = sample("truncate(uniform(pi, pi + 1e-9), -inf, inf)", { n: 1 });
    expect(x).toBeCloseTo(Math.PI, 8);
  });
});
