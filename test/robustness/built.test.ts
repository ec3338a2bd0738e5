// Most tests run the source, so this one holds the bundle to it.
import { expect, test } from "vitest";
import * as built from "../../dist/index.js";
import { callsWith, start } from "./calls.js";

const BUILT = new Map(Object.entries(built));
const rebuilt = (value) => (Array.isArray(value) ? value.map(rebuilt) : value.text ? built.model(value.text) : value);

test.each(callsWith())("%s gives the same from the built library as from the source", async (name, ...args) => {
  const found = await BUILT.get(name)(...args.map(rebuilt));
  expect(JSON.stringify(found)).toBe(JSON.stringify(await start([name, ...args])));
});
