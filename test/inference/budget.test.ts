import { expect, it } from "vitest";
import { model } from "../../src/index.ts";
import { readData } from "../../src/inference/data.ts";
import { evidenceIntegral } from "../../src/inference/evidence.ts";
import { readIntegration } from "../../src/kernel/generated/results.ts";
import { Method, withIntegral } from "../../src/kernel/integral.ts";
import { TapeReader } from "../../src/kernel/tape.ts";
import { structureOf } from "../../src/model/model.ts";

it("an integral that runs out of work is still within its error, or says that it has nothing", () => {
  const m = model("x ~ cauchy(a + b * t, 1); a ~ normal(0, 100); b ~ normal(0, 100)");
  const data = readData(m, { x: [19, 124, -72], t: [0.8, 0.6, 1.5] });
  const [solution] = evidenceIntegral(structureOf(m)).evaluate(data, [], { tolerance: 1e-6 }).solutions;
  const errors = Array.from({ length: 40 }, (_, step) => {
    const { logValue, error } = withIntegral(solution, (kernel, integral) =>
      readIntegration(new TapeReader(kernel, kernel.integrate(integral, 1e-6, Method.Auto, 1e5 * 1.25 ** step))),
    );
    if (error < 0.01) expect(Math.abs(logValue - solution.logRest)).toBeLessThanOrEqual(error + solution.error);
    return error;
  });
  expect(errors[0]).toBe(Infinity);
  expect(errors.at(-1)).toBeLessThan(1e-6);
});
