import { expect, expectTypeOf, test } from "vitest";
import { readTable, readTableWithReport } from "../../src/table/index.js";
import { expectRefusal, read, y } from "./reading.js";

const grouped = { columns: ["y", "g"], text: ["g"] };

async function noticesOn(source, options) {
  const notices = [];
  await readTable(source, { ...options, onNotice: (notice) => notices.push(notice) });
  return notices;
}

test.each([
  ["write.csv", '"","y","g"\n"1",1.5,"6-MP"\n"2",2,"no drug"\n"3",7,"007"\n'],
  ["write.csv2", '"";"y";"g"\n"1";1,5;"6-MP"\n"2";2;"no drug"\n"3";7;"007"\n'],
  ["write.table", '"y" "g"\n"1" 1.5 "6-MP"\n"2" 2 "no drug"\n"3" 7 "007"\n'],
  ["a typist", "Trial\n\nG, Y\n 6-MP , 1.5\nno drug, 2\n007, 7\n"],
])("text is read as it is written by %s", async (_, file) => {
  expect(await read(file, grouped)).toEqual({ y: [1.5, 2, 7], g: ["6-MP", "no drug", "007"] });
});

test("an accent is the same however it is stored", async () => {
  expect((await read("y,g\n1,caf\u00e9\n5,cafe\u0301\n", grouped)).g).toEqual(["caf\u00e9", "caf\u00e9"]);
});

test("a table may have text alone", async () => {
  expect(await read("g,h\na,b\nc,d\n", { columns: ["h"], text: ["h"] })).toEqual({ h: ["b", "d"] });
});

test("only the option text widens the type of the result", async () => {
  expectTypeOf((await readTable("y\n1\n", y)).y).toEqualTypeOf<Float64Array>();
  expectTypeOf((await readTable("y,g\n1,a\n", grouped)).g).toEqualTypeOf<Float64Array | string[]>();
  await expect(readTable("y,g\n1,a\n", { ...y, text: ["g"] })).rejects.toMatchObject({ code: "OPTION" });
});

test("missing text is refused or dropped, but a word that may be a level is kept", async () => {
  const file = "y,g\n1,a\n2,NA\n4,\nNA,b\n9,None\n3,a\n";
  await expectRefusal(file, grouped, /Line 3, column "g": "NA" marks a missing value/);
  const options = { ...grouped, missing: "drop" as const };
  expect(await readTableWithReport(file, options)).toMatchObject({
    columns: { y: Float64Array.of(1, 9, 3), g: ["a", "None", "a"] },
    otherColumns: [],
    rowsDropped: 3,
  });
  expect(await noticesOn(file, options)).toContainEqual(expect.stringMatching(/"None" was read as text/));
});

test.each([
  ["ctrl", "Ctrl"],
  ["1", "1.0"],
  ["ctrl", "ctrl."],
  ["ctrl", "ｃｔｒｌ"],
])("%s beside %s brings a notice", async (one, other) => {
  expect(await noticesOn(`y,g\n5,${one}\n2,${other}\n`, grouped)).toEqual([
    `In column "g", "${one}" and "${other}" were read as different values.`,
  ]);
});

test("a summary is not taken for one more level", () =>
  expectRefusal("g,y\na,1\nb,2\nc,6\nMean,3\n", grouped, /Line 5.*footer to 1/));

test("a series loses rows only at its ends", async () => {
  const series = { ...y, missing: "drop", consecutive: true };
  expect(await read("y\nNA\n1\n5\n2\nNA\nNA\n", series)).toEqual({ y: [1, 5, 2] });
  expect(await read("y\n\n1\n\n5\n\n2\n", series)).toEqual({ y: [1, 5, 2] });
  await expectRefusal("y\nNA\n1\nNA\nNA\n2\n", series, /Line 4: .*not neighbours/);
  await expectRefusal("y\n1\n\n5\n2\n", series, /Line 3: .*blank.*not neighbours/);
});
