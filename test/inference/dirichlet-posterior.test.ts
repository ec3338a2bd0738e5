import { expect, test } from "vitest";
import { model, posterior } from "../../src/index.js";
import { failsWith, near } from "../expectations.js";

test("a posterior over many symbols has beta marginals", () => {
  const found = posterior(model("x ~ categorical(p); p ~ dirichlet(1000, 1)"), [3, 7], { counts: [4, 1] });
  near(found.mean.p[3], 5 / 1005, 1e-17);
  near(found.sd.p[3], Math.sqrt((5 * 1000) / 1006) / 1005, 1e-17);
  expect([found.mode.p[3], found.mode.p[7], found.mode.p[0]]).toEqual([0.8, 0.2, 0]);
  // An unseen symbol is beta(1, 1004).
  near(found.quantile("p[0]", 0.5), 1 - 0.5 ** (1 / 1004), 1e-8);
  near(found.logDensity("p[999]", 0.001), Math.log(1004) + 1003 * Math.log(0.999), 1e-5);
  expect([7, 1000, 0.5].map(found.predictive)).toEqual([2 / 1005, 0, 0]);
  expect(found.draws(2).p).toHaveLength(1000);
  for (const name of ["p", "p[1000]", "q[1]", "p[1]x"]) failsWith("OPTION", () => found.quantile(name, 0.5));
});

test("a rare symbol keeps its spread beside a count of 1e15, and an unbounded density has no mode", () => {
  const found = posterior(model("x ~ categorical(p); p ~ dirichlet(2, 0.01)"), [0], { counts: [1e15] });
  near(found.sd.p[0] * 1e15, 0.1, 1e-12);
  failsWith("CONDITION", () => found.mode.p);
});
