import { expect, test } from "vitest";
import { sample } from "../../src/index.js";
import { advised, expectRefusal, read, y } from "./reading.js";

const VALUES = [1.5, 2.5, 0.5, 3.5, 1];
const LABELS = {
  numbers: [1, 2, 3, 4, 5],
  codes: ["P01", "P02", "P03", "P04", "P05"],
  dates: ["05.01.2024", "06.01.2024", "09.01.2024", "10.01.2024", "11.01.2024"],
  "numbered groups": [1, 1, 2, 2, 2],
  groups: ["ctrl", "ctrl", "trt", "trt", "trt"],
  names: ["Ann", "Bo", "Cy", "Di", "Ed"],
};
const tableOf = (labels, values = VALUES) => `id,y\n${values.map((value, k) => `${labels[k]},${value}\n`).join("")}`;

async function expectFooter(text, rows) {
  const options = await advised("footer", text, y);
  expect(options.footer).toBe(rows);
  expect(await read(text, options)).toEqual({ y: VALUES });
}

test.each(Object.keys(LABELS))("statistics under %s are refused, whatever they are called", async (kind) => {
  for (const summary of [
    ["Mean,1.8", "Std Dev,1.204"],
    ["Mittelwert,1.8"],
    ["Variance,1.45"],
    ["N,5"],
    ["Moyenne,1.8", "Médiane,1.5", "Écart type,1.2042"],
    ["平均,1.8"],
  ]) {
    await expectFooter(tableOf(LABELS[kind]) + summary.join("\n"), summary.length);
  }
});

test.each(["Skewness,0.54", "Q1,1", "25%,1", ",7"])("%s leaves the pattern of numbered rows", async (row) => {
  await expectFooter(tableOf(LABELS.numbers) + row, 1);
});

test.each([
  ["groups", "g,y\na,15\na,25\na,3\nb,5\nb,41\nb,8\nSchiefe,0.6\n", 1],
  ["numbers in the second column", "n,id,y\nAl,1,1.5\nBo,2,2.5\nCy,3,0.5\nSchiefe,,0.3\n", 1],
  ["names, though it is rounded", "n,y\nAl,1.5\nBo,2.5\nCy,0.5\nDi,4\nMean,2.1\nStd Dev,1.5\n", 2],
])("a summary stands out from %s", async (_, text, footer) => {
  expect(await advised("footer", text, y)).toMatchObject({ footer });
});

test("a table's one blank line brings a notice", async () => {
  const notices = [];
  await read("n,y\nAl,15\nBo,25\n\nCy,6\n", { ...y, onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual([expect.stringMatching(/^Line 4 is blank, and the rows under it were read/)]);
});

test("statistics need no label", async () => {
  await expectFooter(`y\n${VALUES.join("\n")}\n1.8\n1.2042\n`, 2);
  await expectFooter(`y\n${VALUES.join("\n")}\n\n1.8\n`, 1);
});

test("the advice counts the summary and the notes under it together", async () => {
  await expectFooter(`${tableOf(LABELS.numbers)}Media,1.8\n\nSource: a survey\n`, 2);
});

test("a summary is found far below the first lines", async () => {
  const values = Array.from({ length: 2000 }, (_, k) => k % 7);
  const text = `${tableOf([...values.keys()], values)}Gemiddelde,3\n`;
  await expectRefusal(text, y, /Line 2002: the row marked "Gemiddelde"/);
});

test.each([
  ["g,y\na,1\na,2\nMittel,1.5\nb,3\nb,5\nMittel,4\n", /Line 4: each row marked "Mittel"/],
  ["id,y\n1,1\n2,2\n3,7\nZwischensumme,10\n4,3\n5,5\n", /Line 5: the row marked "Zwischensumme".*Delete it/],
  ["id,y\nMittel,3\n1,1\n2,2\n3,7\n", /Line 2: the row marked "Mittel".*option skip/],
])("a summary among the rows is refused (%#)", (text, message) => expectRefusal(text, y, message));

test("a footer of 0 takes every row, and one that is too short brings a notice", async () => {
  const text = `${tableOf(LABELS.numbers)}Mean,1.8\nSD,1.204\n`;
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  expect(await read(text, { ...y, footer: 0, onNotice })).toEqual({ y: [...VALUES, 1.8, 1.204] });
  await read(text, { ...y, footer: 1, onNotice });
  expect(notices).toEqual([expect.stringMatching(/^Line 7: .*footer to 2/)]);
});

test.each([
  ["a word among doses", ["control", 10, 20, 40, 80]],
  ["a group of words after numbered ones", [10, "control", 20, 20, "control"]],
  ["a missing label", [31, 45, 28, 52, "NA"]],
  ["names with some digits", ["Mazda RX4", "Datsun 710", "Hornet", "Merc 230", "Valiant"]],
])("%s is data", async (_, labels) => {
  expect(await read(tableOf(labels), y)).toEqual({ y: VALUES });
});

test.each([
  ["numbered", (k) => k + 1, 1],
  ["in groups", (k) => "abc"[k >> 2], 1],
  ["named", (k) => `${"bcdfghjklmnp"[k]}a`, 9],
])("of 300 clean tables whose rows are %s, few are refused", async (_, labelOf, most) => {
  let refused = 0;
  for (let seed = 0; seed < 300; seed++) {
    const values = Array.from(sample("gamma(2, 1)", { n: 12, seed }), (value) => value.toFixed(seed % 3));
    await read(
      tableOf(
        values.map((_, k) => labelOf(k)),
        values,
      ),
      y,
    ).catch(() => refused++);
  }
  expect(refused).toBeLessThanOrEqual(most);
});
