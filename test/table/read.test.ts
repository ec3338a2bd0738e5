import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readTable } from "../../src/table/index.js";
import { read, y, yx } from "./reading.js";

describe("a file as people save it gives the same result as a clean one", () => {
  test.each([
    ["commas", "y,x\n1.5,10\n-2.25,20\n"],
    ["semicolons and decimal commas", "y;x\n1,5;10\n-2,25;20"],
    ["tabs", "x\ty\n10\t1.5\n20\t-2.25\n"],
    ["quoted decimal commas", 'y,x\n"1,5",10\n"-2,25",20\n'],
    ["a byte-order mark and CRLF", '\ufeff"y",x\r\n1.5,10\r\n-2.25,20\r\n'],
    ["mixed line ends", "y,x\r1.5,10\r\n-2.25,20\n"],
    ["spaces and capitals", ' Y , "X"\n 1.5 , "10"\n-2.25,20 \n'],
    ["titles and blank rows", "Survey, 2024\nRows,2\n\ny;x\n\n1.5;10\n;\n-2.25;20\n\n"],
    ["text columns", 'name,y,note,x\n"Lee, A",1.5,"two\nlines",10\nB,-2.25,a; b,20\n'],
    ["trailing delimiters", "y,x\n1.5,10,\n-2.25,20,\n"],
    ["runs of spaces", "   y    x\n 1.5   10 \n-2.25  20\n"],
    ["NumPy's header", "# y x\n1.5e+00 1.0e+01\n-2.25e+00 2.0e+01\n"],
    ["NumPy's header and commas", "# y,x\n1.5,10\n-2.25,20\n"],
    ["quotes that are not doubled", 'note,y,x\n"a "big" one",1.5,10\nb,-2.25,20\n'],
    ["typeset numbers", "y,x\n１．５,$10\n(2.25),+2E1\n"],
  ])("%s", async (_, text) => {
    expect(await read(text, yx)).toEqual({ y: [1.5, -2.25], x: [10, 20] });
  });

  test.each([
    ["no header", "1.5\n-2.25"],
    ["another header", "Week 1\n1.5\n-2.25\n"],
    ["titles", "Survey, 2024\n\nweight\n1.5\n-2.25\n"],
    ["decimal commas", "weight\n1,5\n−2,25\n"],
    ["empty columns around it", ",weight,\n,1.5,\n,-2.25,\n"],
  ])("a single column with %s", async (_, text) => {
    expect(await read(text, y)).toEqual({ y: [1.5, -2.25] });
  });

  test("TRUE and FALSE are 1 and 0", async () => {
    expect(await read("TRUE\nfalse\nTrue\n", y)).toEqual({ y: [1, 0, 1] });
  });

  test("whole numbers under two names are two columns", async () => {
    expect(await read("y,x\n2,10\n", yx)).toEqual({ y: [2], x: [10] });
  });

  test("an exact name wins over another letter case, and __proto__ is a name", async () => {
    const table = await read("X,x,__proto__\n1,2,3\n", { columns: ["x", "X", "__proto__"] });
    expect(Object.entries(table)).toEqual([
      ["x", [2]],
      ["X", [1]],
      ["__proto__", [3]],
    ]);
  });
});

describe("one decimal mark serves the whole file", () => {
  test.each([
    ["y\n1,234\n2,5\n", {}, [1.234, 2.5]],
    ['y\n"1,234"\n2.5\n', {}, [1234, 2.5]],
    ["y\n-1.001\n1000\n2,5\n", {}, [-1001, 1000, 2.5]],
    ["y\n9.172\n9.350\n", {}, [9.172, 9.35]],
    ["y;z\n1,234;0,5\n", {}, [1.234]],
    ["y\n1 234,5\n1.234.567\n", {}, [1234.5, 1234567]],
    ["y\n1,234\n", { decimal: "," }, [1.234]],
    ["y\n1,234\n", { decimal: "." }, [1234]],
    ["1,5\n2,25\n", { decimal: "," }, [1.5, 2.25]],
    ["1,5\n2\n", {}, [1.5, 2]],
    ["Week 1\n$ 3\n$ 4\n", {}, [3, 4]],
    ['note y\n"a b"  1\nc 2\n', { delimiter: " " }, [1, 2]],
    ["y\n1 200\n2 300\n", {}, [1200, 2300]],
    ["y kg\n1 200\n2 300\n", { delimiter: "\t" }, [1200, 2300]],
    ["y x\n1 200\n2 300\n", { delimiter: " " }, [1, 2]],
  ])("%j with %j", async (text, options, expected) => {
    expect(await read(text, { ...y, ...options })).toEqual({ y: expected });
  });

  test("a value far down settles those above it", async () => {
    const { y: values } = await read(`y\n${"1,234\n".repeat(20_000)}0,5\n`, y);
    expect(values).toEqual([...Array(20_000).fill(1.234), 0.5]);
  });
});

describe("what cannot be read for certain is refused, with its place", () => {
  test.each([
    ["y\n12\n1,234\n", y, /Line 3, column "y": "1,234" may be 1.234 or 1234.*option decimal/],
    ["y;x\n1.234;2\n", y, /Line 2.*option decimal/],
    ["1,5\n2,25\n", y, /Line 1: "1,5" may be one number or two.*option decimal/],
    ["y;x\n1.5;2,5\n", yx, /Line 2, column "x": "2,5" does not fit.*line 2 has "1.5"/],
    ["y,x\n1,2\n3,\n", yx, /Line 3, column "x": the cell is empty/],
    ["y,x\n1,2\n3\n", yx, /Line 3, column "x": the cell is empty/],
    ['y\n1\n""\n2\n', y, /Line 3, column "y": the cell is empty/],
    ['t,y\n"a\nb",1\n\nc,NA\n', y, /Line 5, column "y": "NA"/],
    ["NA\n1\n2\n", y, /Line 1, column "y": "NA"/],
    ["weight\n12 kg\n1\n2\n", y, /Line 2, column "weight": "12 kg"/],
    ["weight\nabout 2\n1\n2\n", y, /Line 2: "about 2" may be names or data/],
    ["y\n0x10\n", y, /"0x10" is not a number/],
    ["y\n10²\n", y, /"10²" is not a number/],
    ["y\n1e999\n", y, /too large/],
    ["y\n5%\n", y, /percent sign/],
    ["y,x\n1,2\n1,234,5\n", yx, /Line 3: the row has 3 cells/],
    ["y,note\n1,a\n1,234,\n", y, /Line 3: the row has 3 cells/],
    ['y,t\n1,a\n2,"b\n3,c\n', y, /Line 3: a cell opens with a quote/],
    ['y,t\n1,a\n2,"b\n3,"c"\n4,d\n', y, /Line 3: a cell opens with a quote/],
    ['s,t,y,x,z\na,b,1,2,3\n"Big" Joe,"c",4,5,6\n', yx, /Line 3: a cell opens with a quote/],
    ["y x\n1 200\n2 300\n", y, /Line 2: "1 200" may be one number or several.*option delimiter/],
    ["1 200\n2 300\n", y, /Line 1: "1 200" may be one number or several/],
    ["t y x\n1 2 3\n4 5 6\n7  9\n", y, /Line 4: the row has "7", "9", and the table has 3/],
    ["y in%\n3 %\n4 %\n", y, /percent sign/],
    ["y\n1\n2.5-\n", y, /minus sign first/],
    ["a,b\n1,2\n", y, /no column is named "y". The header has "a", "b"/],
    ["y,y\n1,2\n", y, /columns 1 and 2 are both named "y"/],
    ["1.5,2\n3,4\n", yx, /no header/],
    ["1\n2\ny\n3\n", y, /Line 1: "1" looks like data/],
    ["t,y\na,1\nTotal,1\nb,2\n", y, /Line 3: the row marked "Total".*option footer/],
    ["t,y\na,1\nb,3\nMean,2\n", y, /Line 4: the row marked "Mean"/],
    ["y\n1.1\n2.2\n3.3\n4.4\n5.5\n16.5\n", y, /Line 7, column "y": "16.5" is the sum/],
    ["", y, /no rows/],
    ["y\n", y, /no rows/],
    ["y\0\n\x001\0", y, /not UTF-8/],
    ["a,b\n1.5,NA\n2.5,NA\n", {}, /Line 2, column "b": "NA"/],
    ["date,7203,6758\n2024-01-05,1.5,2.5\n", {}, /Line 1: .* may be names or data/],
    [`a,b\n${"1.5,\n".repeat(600)}1.5,2.5\n`, {}, /Line 602: column 2 has "2.5"/],
  ])("case %#", async (text, options, message) => {
    await expect(readTable(text, options)).rejects.toMatchObject({
      code: "DATA",
      message: expect.stringMatching(message),
    });
  });

  test.each([{ colums: ["y"] }, { decimal: ";" }, { columns: [] }, { footer: -1 }, { footer: 1 }, { header: 9 }])(
    "the option %j",
    async (options) => {
      await expect(readTable("y\n1\n", options)).rejects.toMatchObject({ code: "OPTION" });
    },
  );

  test("a row wider than a spreadsheet", async () => {
    await expect(readTable("1.5,".repeat(20_000))).rejects.toMatchObject({ code: "LIMIT" });
  });

  test.each(["", "y\n1\n"])("a line with no end, after %j", async (start) => {
    await expect(readTable(start + "7".repeat(3e6), y)).rejects.toMatchObject({ code: "LIMIT" });
  });
});

test("header and footer settle where the table lies", async () => {
  const text = "1\ny\n2\n3\n\nTotal 5\nSource: a survey\n";
  expect(await read(text, { ...y, header: 2, footer: 2 })).toEqual({ y: [2, 3] });
  expect(await read("firm,y\nShell,1\nTotal,2\n", { ...y, footer: 0 })).toEqual({ y: [1, 2] });
});

test("a cell of very many words is one cell", async () => {
  expect(await read(`y,note\n1,${"word ".repeat(20_000)}\n`, y)).toEqual({ y: [1] });
});

test("a category named like a summary is data", async () => {
  expect(await read("rating,y\naverage,1\ngood,2\naverage,3\n", y)).toEqual({ y: [1, 2, 3] });
});

test("blank lines among the values of a single column are reported", async () => {
  const notices = [];
  expect(await read("y\n\n1\n\n2\n\n", { ...y, onNotice: (notice) => notices.push(notice) })).toEqual({ y: [1, 2] });
  expect(notices).toEqual(["Line 4 is blank and was not counted as an observation."]);
});

test("with no names, the numeric columns come in order, without row numbers and dates", async () => {
  const notices = [];
  const text = "Returns\n,Date,b,note,a\n0,20240105,1.5,up,0.9\n1,20240106,1.25,,1.1\n";
  const table = await read(text, { onNotice: (notice) => notices.push(notice) });
  expect(Object.entries(table)).toEqual([
    ["b", [1.5, 1.25]],
    ["a", [0.9, 1.1]],
  ]);
  expect(notices.join(" ")).toMatch(/Line 2 was taken as the header.*"Date", "note"/);
  expect(await read("1.5,2\n3,4\n")).toEqual({ "column 1": [1.5, 3], "column 2": [2, 4] });
});

test("any doubles come back exactly, in any dialect, however the bytes are cut", async () => {
  const rows = fc.array(
    fc.tuple(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.string({ unit: fc.constantFrom(...'é€",;\n 1') })),
    { minLength: 1 },
  );
  const property = fc.asyncProperty(
    rows,
    fc.constantFrom([",", "."], [";", ","], ["\t", "."], ["\t", ","]),
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.integer({ min: 1, max: 9 }),
    async (drawn, [delimiter, mark], end, size) => {
      const table = [...drawn, [0.5, ""]];
      const lines = table.map(
        ([value, note]) => `"${note.replaceAll('"', '""')}"${delimiter}${String(value).replace(".", mark)}`,
      );
      const bytes = new TextEncoder().encode([`\ufeffnote${delimiter}y`, ...lines].join(end));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.slice(i * size, (i + 1) * size),
      );
      expect(await read(Readable.from(chunks), { ...y, footer: 0 })).toEqual({ y: table.map(([value]) => value + 0) });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a long web stream keeps every row and counts its lines", async () => {
  const text = `t,y\r\n${Array.from({ length: 50_000 }, (_, i) => `"a\r\nb",${i}\r\n`).join("")}`;
  const withoutIteration = (stream) => ({ getReader: () => stream.getReader() });
  const { y: values } = await read(withoutIteration(new Blob([text]).stream()), y);
  expect(values).toEqual(Array.from({ length: 50_000 }, (_, i) => i));
  await expect(readTable(new Blob([text, "c,?"]).stream(), y)).rejects.toThrow("Line 100002,");
});

test("a refusal closes the stream", async () => {
  const stream = Readable.from(Array(100).fill("y\n".repeat(1000)));
  await expect(readTable(stream, y)).rejects.toThrow("Line 2");
  expect(stream.destroyed).toBe(true);
});

test("the manual's example gives what it says", async () => {
  const page = readFileSync(new URL("../../docs/reference/data-files.md", import.meta.url), "utf8");
  const table = await read(page.match(/```text\n([^`]*)```/)[1], { columns: ["y", "dose"] });
  expect(page).toContain(`\`y = [${table.y.join(", ")}]\` and \`dose = [${table.dose.join(", ")}]\``);
});

test("a file of many columns takes memory for its cells, and not a block for each column", async () => {
  const cells = Array.from({ length: 8000 }, (_, i) => i);
  const before = process.memoryUsage().arrayBuffers;
  let held = 0;
  async function* lines() {
    yield `${cells.map((i) => `c${i}`)}\n${`${cells}\n`.repeat(60)}`;
    held = process.memoryUsage().arrayBuffers - before;
  }
  expect((await readTable(lines())).c7999).toEqual(new Float64Array(60).fill(7999));
  expect(held).toBeLessThan(20e6);
});
