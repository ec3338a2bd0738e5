import { AsymbayesError } from "../../errors.js";
import { isRecord, show } from "../../options.js";
import { FIELDS, type Field, type FieldName, SOURCES } from "./fields.js";
import { type AnalysisName, FORMS } from "./forms.js";

/** All that the user has chosen and typed. What is left empty is left out. */
export interface Setup extends Readonly<Partial<Record<FieldName, string>>> {
  readonly analysis: AnalysisName;
  readonly model?: string;
  /** Where an analysis of data gets it. */
  readonly source?: keyof typeof SOURCES;
  /** Typed or pasted data. A file is no part of a setup. */
  readonly csv?: string;
  /** The title of the preset that it began as. */
  readonly preset?: string;
}

/** The names that count in a setup of this analysis and source. */
export function namesIn({ analysis, source }: Setup): (keyof Setup)[] {
  const { fields, takesData } = FORMS[analysis];
  const ofData = takesData && source ? (["source", ...SOURCES[source]] as const) : [];
  return ["analysis", "model", ...fields, ...ofData, ...(takesData && source === "csv" ? (["csv"] as const) : [])];
}

/** Checks a setup that came from outside. */
export function readSetup(value: unknown): Setup {
  const bad = (what: string) => new AsymbayesError("DATA", `The link is not one of this lab's: it has ${what}.`);
  const isIn = (table: object, key: unknown): boolean => typeof key === "string" && Object.hasOwn(table, key);
  if (!isRecord(value)) throw bad("no settings");
  if (!isIn(FORMS, value.analysis)) throw bad(`the analysis ${show(value.analysis)}`);
  const setup = value as unknown as Setup;
  if (FORMS[setup.analysis].takesData && !isIn(SOURCES, setup.source)) throw bad("no source of data");
  const names: string[] = namesIn(setup);
  for (const [name, text] of Object.entries(value)) {
    if (name !== "preset" && !names.includes(name)) throw bad(`the setting ${show(name)}`);
    if (typeof text !== "string") throw bad(`a ${name} that is not text`);
  }
  return setup;
}

export const isSame = (a: Setup, b: Setup): boolean => namesIn(a).every((name) => a[name] === b[name]);

/** A field's text as the command line has it. A choice may be typed in words, or in the quotes of a message. */
export function textOf(setup: Setup, name: FieldName): string {
  const { choices }: Field = FIELDS[name];
  const text = setup[name]?.trim() ?? "";
  if (!choices) return text;
  const bare = text.replace(/^["'“‘](.+)["'”’]$/s, "$1");
  return Object.entries(choices).find(([word]) => word === bare.toLowerCase())?.[1] ?? bare;
}

export const modelsIn = (text: string): string[] => text.split(/\n\s*\n/).map((each) => each.trim());
