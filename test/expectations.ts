import { expect } from "vitest";

export function near(actual, expected, tolerance) {
  if (actual !== expected)
    expect(Math.abs(actual - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(tolerance);
}

export const failsWith = (code, run) => expect(run).toThrow(expect.objectContaining({ code }));
