// The line for a POSIX shell that computes what a setup does.
import { FIELDS, type Field, type FieldName, SOURCES } from "./fields.js";
import { FORMS } from "./forms.js";
import { modelsIn, type Setup, textOf } from "./setup.js";

/** One word to a shell. A terminal would obey a control character even within quotes, so those become spaces. */
export function quoted(text: string): string {
  if (/^[\w.,+/-][\w.,+/=-]*$/.test(text)) return text;
  return `'${text.replace(/[^\P{Cc}\n\t]/gu, " ").replaceAll("'", "'\\''")}'`;
}

const flagged = (flag: string | undefined, text = ""): string[] =>
  text.trim() ? [`${flag} ${quoted(text.trim())}`] : [];

function flagOf({ flag = "", toggle, models }: Field, text: string): string[] {
  if (models) return modelsIn(text).flatMap((each) => flagged(flag, each));
  if (toggle && text === "true") return [flag];
  return toggle && text === "false" ? [flag.replace("--", "--no-")] : flagged(flag, text);
}

/** `file` is the name of the file that holds the data, if one does. */
export function commandOf(setup: Setup, file?: string): string {
  const { analysis, model, source, csv = "", law = "" } = setup;
  const flagsOf = (names: readonly FieldName[]): string[] =>
    names.flatMap((name) => flagOf(FIELDS[name], textOf(setup, name)));
  const lines = (name: string, flags: string[]): string =>
    [`npx asymbayes ${name}`, ...flagged("--model", model), flags.join(" ")].filter(Boolean).join(" \\\n  ");
  const call = (...more: string[]): string => lines(analysis, [...flagsOf(FORMS[analysis].fields), ...more]);
  if (source === undefined) return call();
  if (source === "simulate") return `${lines("sample", flagsOf(SOURCES.simulate))} |\n${call()}`;
  if (source === "draw")
    return `${["npx asymbayes sample", quoted(law.trim()), ...flagsOf(["rows", "drawSeed"])].join(" ")} |\n${call()}`;
  const reading = flagsOf(SOURCES.csv);
  // "./" keeps a name such as "--help" from being a flag.
  return file === undefined ? `printf %s ${quoted(csv)} |\n${call(...reading)}` : call(...reading, quoted(`./${file}`));
}
