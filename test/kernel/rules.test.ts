// Each rule by itself, on integrals that are known.
import { expect, it } from "vitest";
import { integrate, Method, Status } from "../../src/kernel/integral.js";
import { interval } from "../../src/model/support.js";
import { targetOf } from "./targets.js";

const { log, PI, sqrt } = Math;
const gammas = (names, shape) => [...names].map((x) => `${shape} * ${x} - exp(${x})`).join(" + ");

it.each([
  ["Gauss–Hermite", "a normal density", "ab", "-a^2 / 2 - 2 * (b - 3 * a)^2", log(PI), "GaussHermite", 1e-12],
  ["Gauss–Hermite", "a skewed density", "ab", gammas("ab", 10), 2 * log(362880), "GaussHermite", 1e-8],
  ["the lattice", "exponential tails", "abcd", gammas("abcd", 3), 4 * log(2), "Lattice", 1e-4],
  ["a line", "a heavy tail", "a", "-log1p(a^2)", log(PI), "Adaptive", 1e-10],
  ["a line", "a kink", "a", "-abs(a - 2) - a / 3", log(2.25) - 2 / 3, "Adaptive", 1e-10],
  ["nested lines", "a funnel", "ab", "-a^2 / 18 - a - (b * exp(-a))^2 / 2", log(6 * PI), "Adaptive", 1e-7],
  ["importance sampling", "eight dimensions", "abcdefgh", gammas("abcdefgh", 3), 8 * log(2), "Importance", 1e-3],
  ["importance sampling", "two modes", "ab", "-(a^2 - 9)^2 - b^2 + log(abs(a))", log(PI), "Importance", 1e-3],
])("%s is within its error on %s", (_rule, _shape, names, formula, truth, method, tolerance) => {
  // The lattice is what the adaptive method takes above three dimensions.
  const wanted = method === "Lattice" ? Method.Adaptive : Method[method];
  const result = integrate(targetOf(names, formula), tolerance, wanted);
  expect(result).toMatchObject({ status: Status.Done, method: Method[method] });
  expect(result.error).toBeLessThanOrEqual(tolerance);
  expect(Math.abs(result.logValue - truth)).toBeLessThanOrEqual(result.error + 1e-14);
});

it("a sum over a million whole numbers is within its error", () => {
  const whole = { ...interval(-Infinity, Infinity), discrete: true };
  const { logValue, error } = integrate(targetOf("k", "-(k / 1e5)^2 / 2", whole), 1e-9);
  expect(Math.abs(logValue - log(1e5 * sqrt(2 * PI)))).toBeLessThanOrEqual(Math.min(error + 1e-14, 1e-9));
});

it("Gauss–Hermite declines a kink", () => {
  expect(integrate(targetOf("a", "-abs(a)"), 1e-6, Method.GaussHermite).status).toBe(Status.Unsuitable);
});

it("a line says that a tail as heavy as 1/|x| diverges", () => {
  expect(integrate(targetOf("a", "-log1p(abs(a))"), 1e-6).status).toBe(Status.Divergent);
});
