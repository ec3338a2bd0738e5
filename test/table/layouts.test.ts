import { describe, expect, test } from "vitest";
import { readTableWithReport } from "../../src/table/index.js";
import { advised, expectRefusal, read, y, yx } from "./reading.js";

const CLEAN = { y: [1.5, 2.5], x: [10, 20] };

describe("missing values", () => {
  const drop = { ...yx, missing: "drop" };

  test.each(["", " ", "NA", '"NA"', "NaN", "<NA>", "NULL", "#N/A", "#NULL!", ".", ".a"])("%j is one", async (cell) => {
    const text = `y,x,note\n1.5,10,NA\n7,${cell},\n2.5,20,\n`;
    await expectRefusal(text, yx, /Line 3, column "x".*option missing to "drop"/);
    expect(await read(text, drop)).toEqual(CLEAN);
  });

  test.each(["Inf", "-", "####", "<0.5"])("%j may stand for a value, and is not dropped", (cell) =>
    expectRefusal(`y,x\n1.5,10\n7,${cell}\n2.5,20\n`, drop, /Line 3, column "x": .* is not a number/),
  );

  test("they are counted", async () => {
    const notices = [];
    const options = { ...drop, footer: 1, onNotice: (notice) => notices.push(notice) };
    const report = await readTableWithReport("y,x\n1,2\nNA,3\n4,\n5,6\n7,8\nend\n", options);
    expect(report).toMatchObject({ rowsUsed: 3, rowsDropped: 2 });
    expect(notices).toEqual(["Dropped 2 rows with a missing value, the first on line 3."]);
  });

  test("a table of nothing else is refused", () => expectRefusal("y,x\nNA,1\n", drop, /Every row has a missing/));

  test("the title of a second table is not dropped as one", () =>
    expectRefusal("x,y\n1,2\n3,4\n\nAnnual\n5,6\n", { ...y, missing: "drop" }, /Line 5: a second table/));
});

describe("rows under the header", () => {
  test.each([
    ["units", "y,x\nmm,1/s\n1.5,10\n2.5,20\n", 1],
    ["a dash for a unit", "y,x\n-,kg\n1.5,10\n2.5,20\n", 1],
    ["units between spaces", "y x\n(mm) (s)\n1.5 10\n2.5 20\n", 1],
    ["pandas' levels", ",y,x\n,mean,max\nid,,\n1,1.5,10\n2,2.5,20\n", 2],
    ["a tibble's types", "# A tibble: 2 × 2\n      y     x\n  <dbl> <dbl>\n1   1.5    10\n2   2.5    20\n", 1],
  ])("%s are refused with the skip that reads the file", async (_, text, skip) => {
    const options = await advised("skip", text, yx);
    expect(options.skip).toBe(skip);
    expect(await read(text, options)).toEqual(CLEAN);
  });

  test("skip costs no data where the model does not name the header", async () => {
    expect(await read("weight\nkg\n1.5\n2.5\n", { ...y, skip: 1 })).toEqual({ y: CLEAN.y });
    expect(await read("y,x\nUSD,USD\n1.5,10\n2.5,20\n", { skip: 1 })).toEqual(CLEAN);
  });

  test("skip may pass the lines from which the layout is found, but not the last", async () => {
    const text = `y\n${"9\n".repeat(800)}1.5\n2.5\n`;
    expect(await read(text, { ...y, skip: 800 })).toEqual({ y: CLEAN.y });
    await expect(read(text, { ...y, skip: 802 })).rejects.toMatchObject({ code: "OPTION" });
  });

  test.each([
    ["a Markdown table", "| y | x |\n|---|--:|\n| 1.5 | 10 |\n| 2.5 | 20 |\n"],
    ["a Markdown fence", "```csv\ny,x\n1.5,10\n2.5,20\n```\n"],
  ])("%s needs no option", async (_, text) => {
    expect(await read(text, yx)).toEqual(CLEAN);
  });

  test("the 0 that pandas puts above a column is not read as data", () =>
    expectRefusal("0\n1.5\n2.0\n", y, /Line 1: "0" may be a header.*option header/));
});

describe("a second table", () => {
  test.each([
    ["with a title", "y,x\n1.5,10\n2.5,20\n\nAnnual\ny,x\n7,8\n"],
    ["straight below", "y,x\n1.5,10\n2.5,20\ny,x\n7,8\n"],
    ["that is wider", "y,x\n1.5,10\n2.5,20\n\nz,y,x\n6,7,8\n"],
    ["between spaces", "y x\n1.5 10\n2.5 20\n\nThe second trial\ny x\n7 8\n"],
    ["far down", `y,x\n${"1.5,10\n2.5,20\n".repeat(400)}\ny,x\n7,8\n`],
  ])("%s is refused with the options that read each", async (_, text) => {
    await expectRefusal(text, yx, /a second table starts here/);
    const first = await read(text, await advised("footer", text, yx));
    expect([first.y.slice(-2), first.x.slice(-2)]).toEqual([CLEAN.y, CLEAN.x]);
    expect(await read(text, await advised("header", text, yx))).toEqual({ y: [7], x: [8] });
  });
});

test("the columns of a second table are none of the first's", async () => {
  expect(await read("y,x\n1.5,10\n2.5,20\n\na,b,c\n7,8,9\n", { footer: 2 })).toEqual(CLEAN);
});

describe("a description in the manner of NIST's", () => {
  const regression = `Dataset Name:  Example
Reference:     "A title that runs
               over two lines", p. 3.
Data:          1 Response  (y = volume)
               1 Predictor (x = pressure)
Model:         y = b1 * x + e

        Start 1     Start 2     Parameter
  b1 =   500         250        2.5E+02

Data:   y          x
      1.5E0      10.0E0
      2.5E0      20.0E0
`;
  const univariate = `Data: 1 Response: y\n      2 Observations\nModel:  y = mu + e\n\nData: Y\n-------\n  1.5\n  2.5\n`;

  test("is passed over, though it holds the names", async () => {
    expect(await read(regression, yx)).toEqual(CLEAN);
    expect(await read(regression, y)).toEqual({ y: CLEAN.y });
  });

  test.each(["y", "z"])("heads a single column, for a model of %s", async (name) => {
    expect(await read(univariate, { columns: [name] })).toEqual({ [name]: CLEAN.y });
  });
});

describe("3.040", () => {
  test("follows another column that shows its mark far down", async () => {
    expect((await read(`y\tx\n${"3.040\t29\n".repeat(600)}2.470\t24,7\n`, y)).y[0]).toBe(3040);
  });

  test.each([
    ["y\tx\n3.040\t29,2\n2.470\t\n", [3040, 2470]],
    ["y\tx\n3.040\t29,2%\n2.470\t5%\n", [3040, 2470]],
    ["y x\n3.040 29,2\n2.470 24,7\n", [3040, 2470]],
    ["y\tx\n3.040\t29.2\n2.470\t24.7\n", [3.04, 2.47]],
  ])("follows the other column of %j", async (text, values) => {
    expect(await read(text, y)).toEqual({ y: values });
  });

  test.each(["y\tx\n3.040\t1,250\n", "y\n3.040\n987\n2.470\n", 'y,x\n3.040,"1,2"\n', "y\tx\tz\n3.040\t1,5\t1.5\n"])(
    "is ambiguous in %j",
    (text) => expectRefusal(text, y, /"3.040" may be 3040 or 3.04.*option decimal/),
  );
});

test.each([
  [["2024-01-05", "2024-01-04"], true],
  [["01/02/2024", "12/29/2023"], true],
  [["02.01.24", "29.12.23"], true],
  [['"Jan 5, 2024"', '"Jan 4, 2024"'], true],
  [["202402", "202401"], true],
  [["2024-01-04", "2024-01-05"], false],
  [["31/01/2024", "01/02/2024"], false],
  [["Plot 2", "Plot 1"], false],
])("whether %j is newest first is %s", async (dates, newestFirst) => {
  const text = `date,a\n${dates.map((date) => `${date},1.5\n`).join("")}`;
  expect(await readTableWithReport(text)).toMatchObject({ newestFirst });
});
