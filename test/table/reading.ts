import { expect } from "vitest";
import { readTable } from "../../src/table/index.js";

export const y = { columns: ["y"] };
export const yx = { columns: ["y", "x"] };

export async function read(source, options) {
  const table = await readTable(source, options);
  return Object.fromEntries(Object.entries(table).map(([name, values]) => [name, [...values]]));
}

export const expectRefusal = (source, options, message) =>
  expect(readTable(source, options)).rejects.toMatchObject({ code: "DATA", message: expect.stringMatching(message) });

/** The value that a refusal advises for an option. */
export async function advised(option, source, options) {
  const message = await readTable(source, options).then(JSON.stringify, (error) => error.message);
  const pattern = new RegExp(`${option} to (\\d+)`);
  expect(message).toMatch(pattern);
  return { ...options, [option]: Number(message.match(pattern)[1]) };
}
