// The line for a POSIX shell that computes what a setup does.
import { FIELDS, type Field, type FieldName, SOURCES } from "./fields.js";
import { FORMS } from "./forms.js";
import type { Setup } from "./setup.js";

/** One word to a shell. A terminal would obey a control character even within quotes, so those become spaces. */
export function quoted(text: string): string {
  if (/^[\w.,+/-][\w.,+/=-]*$/.test(text)) return text;
  return `'${text.replace(/[^\P{Cc}\n\t]/gu, " ").replaceAll("'", "'\\''")}'`;
}

const flagged = (flag: string | undefined, text = ""): string[] =>
  text.trim() ? [`${flag} ${quoted(text.trim())}`] : [];

function flagOf({ flag = "", toggle }: Field, text = ""): string[] {
  if (toggle && text.trim() === "true") return [flag];
  return toggle && text.trim() === "false" ? [flag.replace("--", "--no-")] : flagged(flag, text);
}

/** `file` is the name of the file that holds the data, if one does. */
export function commandOf(setup: Setup, file?: string): string {
  const { analysis, model, source, csv = "", law = "", rows, drawSeed } = setup;
  const flagsOf = (names: readonly FieldName[]): string[] => names.flatMap((name) => flagOf(FIELDS[name], setup[name]));
  const call = (...more: string[]): string =>
    [[`asymbayes ${analysis}`], flagged("--model", model), [...flagsOf(FORMS[analysis].fields), ...more]]
      .filter((line) => line.length > 0)
      .map((line) => line.join(" "))
      .join(" \\\n  ");
  if (source === undefined) return call();
  if (source === "draw") {
    const draw = ["asymbayes sample", quoted(law.trim()), ...flagged("--n", rows), ...flagged("--seed", drawSeed)];
    return `${draw.join(" ")} |\n${call()}`;
  }
  const reading = flagsOf(SOURCES.csv);
  // "./" keeps a name such as "--help" from being a flag.
  return file === undefined ? `printf %s ${quoted(csv)} |\n${call(...reading)}` : call(...reading, quoted(`./${file}`));
}
