// The cases of `npm run bench` that need no Node.
import type { Case } from "../../../bench/case.js";
import { LIBRARY } from "../../../bench/cases/all.js";
import { timesOf } from "../../../bench/measure.js";
import { holding, type Row, rowOf } from "../../../bench/report.js";

/** The names of the cases that hold every word. */
export const cases = (words: string, onlyGoals: boolean): string[] =>
  LIBRARY.filter(holding(words.split(/\s+/)))
    .filter(({ under, speedup }) => !onlyGoals || under || speedup)
    .map(({ name }) => name);

/** Times one of those cases, and gives its row of the table. */
export async function time(name: string): Promise<Row> {
  const entry = LIBRARY.find((each) => each.name === name) as Case;
  try {
    return rowOf(entry, await timesOf(entry));
  } catch (error) {
    return [name, "FAILED", (error as Error).message, ""];
  }
}
