// Values for a model's definitions, as in "r=0.5, s=0.1..10". `option` is what the messages call the place of the text.
import { definedIn, type Sweep } from "../applications/sensitivity.js";
import { AsymbayesError } from "../errors.js";
import { withValues } from "../model/statements.js";
import { badOption } from "../options.js";
import { suggestion } from "../spelling.js";
import { parseNumber, parseRange } from "./numbers.js";

export interface Settings {
  /** A range stands at its middle, since an end such as a scale of 0 may give no model. */
  readonly values: Readonly<Record<string, number>>;
  readonly sweep?: Sweep;
}

export function parseSettings(texts: readonly string[], option: string): Settings {
  const values = new Map<string, number>();
  let sweep: Sweep | undefined;
  for (const pair of texts.flatMap((text) => text.split(/,(?=[^,=]*=)/))) {
    const [name, text, ...more] = pair.split("=").map((side) => side.trim());
    if (!name || !text || more.length > 0) throw badOption(option, "a name and its value, as in r=0.5", pair);
    if (values.has(name)) throw new AsymbayesError("OPTION", `${option} gives ${name} twice.`);
    if (text.includes("..")) {
      if (sweep)
        throw new AsymbayesError("OPTION", `${option} takes one range, but ${sweep.name} and ${name} have one.`);
      sweep = { name, values: parseRange(text, `${option} ${name}`) };
      values.set(name, sweep.values[sweep.values.length >> 1]);
    } else values.set(name, parseNumber(text, `${option} ${name}`));
  }
  return { values: Object.fromEntries(values), sweep };
}

/** The texts of some models, with each value given to those that define its name. */
export function withSettings(texts: readonly string[], values: Settings["values"], option: string): string[] {
  const defined = texts.map(definedIn);
  const unknown = Object.keys(values).find((name) => !defined.flat().includes(name));
  if (unknown !== undefined) {
    const advice = suggestion(unknown, [...new Set(defined.flat())]) || ` Write "${unknown} = …" in the model.`;
    throw new AsymbayesError("OPTION", `${option} needs a definition of ${unknown}, and there is none.${advice}`);
  }
  return texts.map((text, k) =>
    withValues(text, Object.fromEntries(Object.entries(values).filter(([name]) => defined[k].includes(name)))),
  );
}
