// Reads from a CSV file what some models use, with messages in the models' terms.
import { adviceOnMissing, checkColumnNames, memoryOf } from "../inference/rows.js";
import { definitionOf, type Model } from "../model/model.js";
import type { MixedColumns, Reading, TextTableOptions } from "../table/index.js";
import { MissingColumns, quote, TextAmongNumbers } from "../table/messages.js";

export type ColumnChoice = Pick<TextTableOptions, "columns" | "text" | "consecutive">;

const written = (name: string): string => (/^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name}\``);

function adviceOnText({ column, text }: TextAmongNumbers, models: readonly Model[]): string {
  if (!models.some(({ covariates }) => covariates.includes(column)))
    return " This column must hold numbers, or TRUE and FALSE.";
  const name = written(column);
  return ` A column of text can only be compared, as in ${name} == ${quote(text)}, or be an index, as in u[${name}].`;
}

function adviceOnColumns({ missing, header }: MissingColumns, models: readonly Model[]): string {
  // A file of one column would have served the observed one, so a covariate is the likelier cause.
  const name = missing.find((each) => models.some(({ covariates }) => covariates.includes(each))) ?? missing[0];
  const model = models.find(({ columns }) => columns.includes(name));
  if (!model) return "";
  const advice = adviceOnMissing(model, name, header).replace(/ The columns are: .*$/s, "");
  return advice && ` The model takes ${name} for a column.${advice}`;
}

/** A comparison that holds in no row leaves its coefficient with the prior alone. */
function unmatchedTexts(models: readonly Model[], columns: MixedColumns): Set<string> {
  const sources = models.flatMap((model) => definitionOf(model).sources);
  const notices = sources.flatMap(({ name, equals }) =>
    name === undefined || equals === undefined || columns[name].some((cell) => String(cell) === equals)
      ? []
      : `No row of ${name} is ${quote(equals)}.`,
  );
  return new Set(notices);
}

/** One reading serves all the models, so they get the same rows. `counts` names a further column of numbers. */
export async function readModelData(
  models: readonly Model[],
  counts: string | undefined,
  read: (choice: ColumnChoice) => Promise<Reading<MixedColumns>>,
  onNotice: (message: string) => void,
): Promise<Reading<MixedColumns>> {
  const names = [...new Set([...models.flatMap(({ columns }) => columns), ...(counts === undefined ? [] : [counts])])];
  const isText = (name: string): boolean =>
    name !== counts &&
    models.every(({ columns, textColumns }) => textColumns.includes(name) || !columns.includes(name));
  const consecutive = models.some((model) => memoryOf(model) > 0);
  const found = await read({ columns: names, text: names.filter(isText), consecutive }).catch((error) => {
    if (error instanceof TextAmongNumbers) error.message += adviceOnText(error, models);
    if (error instanceof MissingColumns) error.message += adviceOnColumns(error, models);
    throw error;
  });
  for (const model of models) checkColumnNames(model, found.otherColumns);
  for (const notice of unmatchedTexts(models, found.columns)) onNotice(notice);
  if (consecutive && found.newestFirst)
    onNotice("The dates run backwards, and lag reads the row above, which is the later one. Put the oldest row first.");
  return found;
}
