// Each input is far past its limit, and cheap to make. A call that began to work on it would not end.
import { expect, test } from "vitest";
import { model } from "../../src/index.ts";
import { start } from "./calls.js";

const CAUCHY = model("x ~ cauchy(mu, 1); mu ~ normal(0, 10)");
const DIE = model("x ~ categorical(p); p ~ dirichlet(3, 1)");
const truth = { mu: 0 };
/** Memory that is never written costs nothing. */
const zeros = new Uint8Array(2 ** 30 + 1);

test.each([
  ["a long model", "model", "#".repeat(1e6)],
  ["a deep model", "model", `x ~ normal(${"(".repeat(9e4)}0${")".repeat(9e4)}, 1)`],
  ["symbols", "model", "x ~ categorical(p); p ~ dirichlet(1e9, 1)"],
  ["observations", "evidence", CAUCHY, zeros],
  ["draws", "sample", "normal(0, 1)", { n: 1e9 }],
  ["a sample size", "redundancy", CAUCHY, { truth, n: 1e17 }],
  ["a list of sizes", "redundancyCurve", CAUCHY, { truth, sizes: zeros }],
  ["a list of points", "checkConditions", CAUCHY, { truth, at: zeros }],
  ["a list of probabilities", "expansion", DIE, { truth: { p: zeros }, n: 9 }],
  ["bytes", "compress", zeros],
])("%s past the limit gives LIMIT", async (_, ...call) => {
  await expect(start(call)).rejects.toMatchObject({ code: "LIMIT" });
});
