import { exp, log, mul, neg } from "../graph/algebra.js";
import { node } from "../graph/node.js";
import { openInterval, REAL_LINE } from "../support.js";
import { cauchyDraw, normalDraw } from "./draws.js";
import { family } from "./family.js";

// An improper prior has no draws. These only give a search its starting values.

export const flat = family({
  name: "flat",
  parameters: {},
  support: REAL_LINE,
  isImproper: true,
  logDensity: () => node(0),
  draw: () => mul(10, cauchyDraw()),
});

export const logFlat = family({
  name: "log_flat",
  parameters: {},
  support: openInterval(0, Infinity),
  isImproper: true,
  logDensity: (x) => neg(log(x)),
  draw: () => exp(mul(4, normalDraw())),
});
