import fc from "fast-check";
import { expect, test } from "vitest";
import { messageOf, readMessage } from "../../src/cluster/message.ts";

const BATCH = { job: Float64Array.of(1, -0, Math.PI, 1e-320), seed: 5, first: 64, count: 128 };
const MESSAGE = messageOf(BATCH, 3);

test("a job that was changed on its way is refused, unless it still says the same", () => {
  const spliced = fc.tuple(fc.nat(64), fc.nat(3), fc.string({ maxLength: 3 }));
  const edit = fc.oneof(
    fc.jsonValue().map((value) => () => value),
    spliced.map(
      ([at, length, added]) =>
        (old) =>
          `${old}`.slice(0, at) + added + `${old}`.slice(at + length),
    ),
  );
  let refused = 0;
  const isSound = (field, change) => {
    let read;
    try {
      read = readMessage({ ...MESSAGE, [field]: change(MESSAGE[field]) });
    } catch (error) {
      expect(["Error", "AsymbayesError"]).toContain(error.name);
      refused++;
      return;
    }
    expect(read).toEqual({ ...BATCH, width: 3, isolated: true });
  };
  fc.assert(fc.property(fc.constantFrom(...Object.keys(MESSAGE), "__proto__"), edit, isSound), {
    seed: 1,
    numRuns: 2000,
  });
  expect(refused).toBeGreaterThan(1500);
});
