// With one free scale, a linear model's values come from a tridiagonal form. With the scale fixed they come from rotations.
import { test } from "vitest";
import { evidence, model, sample } from "../../src/index.js";
import { near } from "../expectations.js";

const range = (n) => Array.from({ length: n }, (_, i) => i);

function rowsOf(n, size, covariateOf) {
  const common = sample("normal(0, 1)", { n, seed: 100 });
  const x = range(size).map((j) => sample("normal(0, 1)", { n, seed: j }).map((z, i) => covariateOf(z, common[i], j)));
  const y = sample("normal(0, 1)", { n, seed: 101 }).map((z, i) => z + 2 + common[i]);
  return { y, ...Object.fromEntries(x.map((column, j) => [`x${j}`, column])) };
}

const plain = (z, common) => z + common;
test.each([
  ["the noise", 200, 12, plain, "s", () => "normal(0, 3)"],
  ["the noise, with more coefficients than rows", 8, 15, plain, "s", () => "normal(0, 1)"],
  ["the noise, under priors far from the data", 30, 6, plain, "s", () => "normal(8, 0.3)"],
  ["the noise, with covariates of all sizes", 60, 7, (z, _, j) => (z + 50) * 100 ** (j - 3), "s", () => "normal(0, 5)"],
  ["the noise, with nearly equal covariates", 60, 5, (z, common) => common + 1e-7 * z, "s", () => "normal(0, 1e3)"],
  ["the coefficients", 100, 10, plain, "1", (j) => (j < 2 ? "normal(0, 3)" : "normal(0, s)")],
])("the scale of %s", (_, n, size, covariateOf, noise, priorOf) => {
  const data = rowsOf(n, size, covariateOf);
  const mean = range(size).map((j) => `b${j} * x${j}`);
  const text = `y ~ normal(${mean.join(" + ")}, ${noise}); ${range(size)
    .map((j) => `b${j} ~ ${priorOf(j)}`)
    .join("; ")}`;
  const step = 0.04;
  const logs = range(330).map((k) => {
    const u = step * k - 7;
    return evidence(model(`s = ${Math.exp(u)}; ${text}`), data).logEvidence - 0.5 * u * u;
  });
  const top = Math.max(...logs);
  const mass = (step * logs.reduce((sum, each) => sum + Math.exp(each - top), 0)) / Math.sqrt(2 * Math.PI);
  const { logEvidence, error } = evidence(model(`${text}; s ~ lognormal(0, 1)`), data, { tolerance: 1e-9 });
  near(logEvidence, top + Math.log(mass), error + 1e-10);
});
