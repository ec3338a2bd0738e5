import fc from "fast-check";
import { expect, test } from "vitest";
import { expectRefusal, read, y, yx } from "./reading.js";

test.each([
  ["write.table", '"y" "x"\n"1" 1.5 10\n"2" 2.5 20\n'],
  ["write.table with text", '"g" "y" "x"\n"1" "a \\"b\\" c" 1.5 10\n"7" NA 2.5 20\n'],
  ["write.table with commas", '"y","x"\n"1",1.5,10\n"2",2.5,20\n'],
  ["write.table with decimal commas", '"y" "x"\n"1" 1,5 10\n"2" 2,5 20\n'],
  ["write.table without quotes", "y x\n1 1.5 10\n2 2.5 20\n"],
  ["write.table without row names", '"g" "y" "x"\n"a b" 1.5 10\n"" 2.5 20\n'],
  ["write.table with tabs and words for names", "y\tx\nMazda RX4\t1.5\t10\nValiant\t2.5\t20\n"],
  ["write.csv2", '"";"y";"x"\n"1";1,5;10\n"2";2,5;20\n'],
  ["a printed data frame", "    y  x group\n1 1.5 10  ctrl\n2 2.5 20  trt1\n"],
  ["a frame that pandas printed", "     y   x\n0  1.5  10\n1  2.5  20\n"],
])("%s", async (_, text) => {
  expect(await read(text, yx)).toEqual({ y: [1.5, 2.5], x: [10, 20] });
});

test.each([
  ["y\n1 172.5\n2 168.5\n", [172.5, 168.5]],
  ["height\n1 172\n2 168\n3 180\n", [172, 168, 180]],
  ['"y"\n"1",4\n"2",7\n', [4, 7]],
  ["y\n1,4\n2,7.5\n", [4, 7.5]],
  ['"","x"\n"1",1.5\n"2",2.5\n', [1.5, 2.5]],
])("the names in %j are no part of the numbers", async (text, values) => {
  expect(await read(text, y)).toEqual({ y: values });
});

test.each([
  ["y\n1,4\n2,7\n3,3\n", [4, 7, 3], [1.4, 2.7, 3.3]],
  ["y\n1,4\n2,7\n4,3\n", [4, 7, 3], [1.4, 2.7, 4.3]],
  ["y\n51,4\n52,7\n53,3\n", [4, 7, 3], [51.4, 52.7, 53.3]],
  ["y\n1 512\n2 430\n9 605\n", [512, 430, 605], [1512, 2430, 9605]],
  ["y\n3 512\n1 430\n2 605\n", [512, 430, 605], [3512, 1430, 2605]],
])("%j is ambiguous, and the option settles it", async (text, named, joined) => {
  await expectRefusal(text, y, /Line 2: .* may be a row name.*option rowNames/);
  expect(await read(text, { ...y, rowNames: true })).toEqual({ y: named });
  expect(await read(text, { ...y, rowNames: false })).toEqual({ y: joined });
});

test("whole parts that do not count the rows are whole parts", async () => {
  expect(await read("y\n12,5\n14,25\n19,5\n", y)).toEqual({ y: [12.5, 14.25, 19.5] });
  expect(await read("y\n1 200\n1 350\n2 100\n", y)).toEqual({ y: [1200, 1350, 2100] });
  expect(await read("y\n1,4\n2,7\n3,3\n", { ...y, decimal: "," })).toEqual({ y: [1.4, 2.7, 3.3] });
});

test("a time that write.table leaves unquoted is refused for its extra cell", () =>
  expectRefusal('"y" "t"\n"1" 1.5 2024-01-05 10:00:00\n', y, /Line 2: the row has 4 cells.*quotes/));

test.each(["y\n1,5\nabout 2,5\n7,25\n", "y\nCHF 1,50\nCHF 2,75\n"])("the words in %j are no row names", (text) =>
  expectRefusal(text, y, /Line 2: the row has 2 cells/),
);

test.each(["Mean 515.7", "n = 3"])("row names are found above the footer %j", async (footer) => {
  expect(await read(`y\n1 512\n2 430\n3 605\n${footer}\n`, { ...y, footer: 1 })).toEqual({ y: [512, 430, 605] });
});

test("a decimal comma between commas is not taken for a row name", async () => {
  await expectRefusal("id,y\n1,1,5\n2,2,25\n3,0,5\n", y, /one cell more than the header/);
});

test("whatever write.table writes of three rows or more is read rightly or refused", async () => {
  const value = fc.oneof(
    fc.nat(999),
    fc.nat(9999).map((tenths) => tenths / 10),
  );
  const property = fc.asyncProperty(
    fc.array(fc.tuple(value, value), { minLength: 3 }),
    fc.constantFrom(" ", ",", ";", "\t"),
    fc.constantFrom('"', ""),
    fc.constantFrom(1, 2),
    async (rows, separator, mark, width) => {
      const names = ["y", "x"].slice(0, width).map((name) => mark + name + mark);
      const lines = rows.map((row, k) => [`${mark}${k + 1}${mark}`, ...row.slice(0, width)]);
      const text = [names, ...lines].map((cells) => cells.join(separator)).join("\n");
      const settled = (error) => {
        expect([separator, mark, error.message]).toEqual([",", "", expect.stringContaining("rowNames")]);
        return read(text, { ...y, footer: 0, rowNames: true });
      };
      expect(await read(text, { ...y, footer: 0 }).catch(settled)).toEqual({ y: rows.map(([first]) => first) });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["R's names", '"a"\n"1" 1.5\n"2" 0.5\n'],
  ["years", "Jahr,a\n2020,1.5\n2021,0.5\n2022,1.5\n"],
  ["packed dates", "Tag,a\n20240105,1.5\n20240108,0.5\n"],
  ["a named index", `Unnamed: 0,a\n${[0, 1, 2, 3, 4, 5].map((k) => `${k},1.5`).join("\n")}`],
])("%s are no column of returns", async (_, text) => {
  expect(Object.keys(await read(text))).toEqual(["a"]);
});

test("a short first column of 1, 2, 3 may be returns", async () => {
  await expectRefusal("bet,cash\n1,1\n2,1\n3,1\n", {}, /"bet".*numbers of the rows.*--assets/);
});
