// The cases of `npm run bench` that need no Node. Like them, this file is plain JavaScript.
import { LIBRARY } from "../../../bench/cases/all.js";
import { timesOf } from "../../../bench/measure.js";
import { holding, rowOf } from "../../../bench/report.js";

export const cases = (words, onlyGoals) =>
  LIBRARY.filter(holding(words.split(/\s+/)))
    .filter(({ under, speedup }) => !onlyGoals || under || speedup)
    .map(({ name }) => name);

export async function time(name) {
  const entry = LIBRARY.find((each) => each.name === name);
  try {
    return rowOf(entry, await timesOf(entry));
  } catch (error) {
    return [name, "FAILED", error.message, ""];
  }
}
