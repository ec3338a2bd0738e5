import { expect, it } from "vitest";
import { findModes } from "../../src/kernel/integral.js";
import { targetOf } from "./targets.js";

it("Newton's method finds a quadratic's mode, its Cholesky factor and its exact mass", () => {
  const [mode] = findModes(targetOf("ab", "-(a - 1)^2 / 2 - 2 * (b - 3 * a)^2"), [[50, -50]]);
  expect([...mode.point]).toEqual([expect.closeTo(1, 12), expect.closeTo(3, 12)]);
  expect([mode.factor[0], mode.factor[2], mode.factor[3]]).toEqual([1, -6, 2].map((x) => expect.closeTo(x, 12)));
  expect(mode.logMass).toBeCloseTo(Math.log(Math.PI), 12);
});

it("follows Rosenbrock's curved valley to its end", () => {
  const [{ point, regular }] = findModes(targetOf("ab", "-(1 - a)^2 - 100 * (b - a^2)^2"), [[-1.2, 1]]);
  expect([...point, regular]).toEqual([expect.closeTo(1, 7), expect.closeTo(1, 7), true]);
});

it("stops on a kink, and does not call it regular", () => {
  const [{ point, regular }] = findModes(targetOf("a", "-abs(a - 2) - a / 3"), [[-7]]);
  expect([point[0], regular]).toEqual([expect.closeTo(2, 8), false]);
});

it("a search finds the mode that the start does not lead to, and lists the heavier first", () => {
  const target = targetOf("a", "-(a^2 - 100)^2 / 400 + a / 20");
  expect(findModes(target, [[-9]]).map(({ point }) => Math.round(point[0]))).toEqual([-10]);
  expect(findModes(target, [[-9]], { search: true }).map(({ point }) => Math.round(point[0]))).toEqual([10, -10]);
});
