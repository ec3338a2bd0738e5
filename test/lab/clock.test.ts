import { expect, it, vi } from "vitest";

let now = 0;
// Before the import, since the timer holds on to the clock that it finds.
vi.spyOn(performance, "now").mockImplementation(() => Math.floor(10 * now) / 10);
const { timesOf } = await import("../../bench/measure.js");

it.each([{}, { once: true }])(
  "times a run that is slow at first and then far below a browser's tick (%j)",
  async (traits) => {
    const costs = traits.once ? [] : [30, 30];
    const run = () => {
      now += costs.shift() ?? 0.01;
    };
    const { own } = await timesOf({ name: "", ...traits, prepare: () => ({ run }) });
    expect(own).toBeCloseTo(0.01, 3);
  },
);
