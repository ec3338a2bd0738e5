import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { expectRefusal, read, y } from "./reading.js";

const TEXT = "Größe\tCafé\r\n1,5 €\t1\r\n2,5 €\t2\r\n";
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a byte-order mark", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-16", utf16(TEXT)],
  ["big-endian UTF-16", utf16(TEXT).swap16()],
  ["Windows-1252", Buffer.from(TEXT.replaceAll("€", "\x80"), "latin1")],
])("%s keeps its names and signs, whole or a byte at a time", async (_, bytes) => {
  const expected = { Größe: [1.5, 2.5], Café: [1, 2] };
  expect(await read(bytes)).toEqual(expected);
  expect(await read(Readable.from(Array.from(bytes, (byte) => Uint8Array.of(byte))))).toEqual(expected);
});

test("UTF-16 of nothing but digits is read", async () => {
  expect(await read(utf16("1\r\n2\r\n"), y)).toEqual({ y: [1, 2] });
});

test("UTF-8 may have its first sign outside ASCII far down", async () => {
  expect((await read(Buffer.from(`y\n${"1\n".repeat(50_000)}−2\n`), y)).y.at(-1)).toBe(-2);
});

test("a header may start as a program does", async () => {
  expect(await read(Buffer.from("MZ,y\né,2\n"), y)).toEqual({ y: [2] });
});

test("a workbook is refused", async () => {
  await expectRefusal(Uint8Array.of(80, 75, 3, 4, 20, 0, 6, 0), y, /save it as "CSV UTF-8"/);
});
