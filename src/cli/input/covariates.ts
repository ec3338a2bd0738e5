import { existsSync } from "node:fs";
import type { Model } from "../../model/model.js";
import { parseModel } from "../../model/notation/parser.js";
import { readTableWithReport } from "../../table/index.js";
import { columnsReadBy } from "../../text/theta.js";
import type { CovariatesOption } from "../../truth/rows/process.js";
import { say } from "../failure.js";
import { fileReader } from "./files.js";
import { flag, type Input } from "./input.js";
import { pointing } from "./model.js";

/** The covariates of some models and of a truth, and those of them that hold text. */
function columnsWanted(models: readonly Model[], truth: unknown): { columns: string[]; text: string[] } {
  const isObserved = (name: string): boolean =>
    models.some(({ columns, covariates }) => columns.includes(name) && !covariates.includes(name));
  const used = [
    ...models.flatMap(({ covariates, textColumns }) =>
      covariates.map((name) => ({ name, isText: textColumns.includes(name) })),
    ),
    ...(typeof truth === "string" ? columnsReadBy(truth) : []).filter(({ name }) => !isObserved(name)),
  ];
  const columns = [...new Set(used.map(({ name }) => name))];
  return { columns, text: columns.filter((column) => used.every(({ name, isText }) => name !== column || isText)) };
}

/** It comes after the model and the truth among the inputs. */
export const covariates: Input<CovariatesOption | undefined> = flag(
  "--covariates <statements-or-file>",
  'their law: statements such as "x ~ normal(0, 1); z ~ bernoulli(0.3)", or a CSV file whose rows are drawn at random',
  async (given, _, { model, models, truth }): Promise<CovariatesOption> => {
    if (/[(\n]|.~/.test(given) && !existsSync(given)) {
      pointing(parseModel, given);
      return given;
    }
    const wanted = columnsWanted(models?.map((each) => each.model) ?? (model ? [model] : []), truth);
    const onNotice = (message: string): void => say("note", message);
    const read = fileReader(given);
    const options = { ...wanted, columns: wanted.columns.length > 0 ? wanted.columns : undefined, onNotice };
    return (await read((stream) => readTableWithReport(stream, options))).columns;
  },
);
