// --set, which replaces the values of a model's definitions.
import type { Command } from "commander";
import { AsymbayesError } from "../../errors.js";
import { badOption } from "../../options.js";
import { parseNumber, parseRange } from "../../text/numbers.js";
import { append, type Input } from "./input.js";

/** A definition that takes several values in turn. */
export interface Sweep {
  readonly name: string;
  readonly values: readonly number[];
}

const isRange = (text: string): boolean => text.includes("..");

function pairsIn(call: Command): [name: string, text: string][] {
  const given: string[] = call.getOptionValue("set") ?? [];
  const pairs = given
    .flatMap((text) => text.split(/,(?=[^,=]*=)/))
    .map((pair): [string, string] => {
      const [name, text, ...more] = pair.split("=").map((side) => side.trim());
      if (!name || !text || more.length > 0) throw badOption("--set", "a name and its value, as in r=0.5", pair);
      return [name, text];
    });
  const twice = pairs.find(([name], k) => pairs.findIndex(([other]) => other === name) < k);
  if (twice) throw new AsymbayesError("OPTION", `--set gives ${twice[0]} twice.`);
  return pairs;
}

/** For a command that takes a range. It comes before the model among the inputs. */
export const sweep: Input<Sweep | undefined> = {
  declare: (call) => call.addHelpText("after", "\nA range, as in --set r=0.05..2, gives the result at 25 values."),
  read(call) {
    const [range, another] = pairsIn(call).filter(([, text]) => isRange(text));
    if (another)
      throw new AsymbayesError("OPTION", `--set takes one range, but ${range[0]} and ${another[0]} have one.`);
    return range && { name: range[0], values: parseRange(range[1], `--set ${range[0]}`) };
  },
};

/** The values by name. A range stands at its middle, since an end such as a scale of 0 may give no model. */
export const settings: Input<Record<string, number>> = {
  declare(call) {
    call.option("--set <name=value>", "replace the value of a definition in the model, such as r=0.5", append);
  },
  read(call, { sweep }) {
    const numberFor = (name: string, text: string): number => {
      if (!isRange(text)) return parseNumber(text, `--set ${name}`);
      if (sweep) return sweep.values[sweep.values.length >> 1];
      throw new AsymbayesError(
        "OPTION",
        `${call.name()} takes one value for ${name}. evidence and compare take a range.`,
      );
    };
    return Object.fromEntries(pairsIn(call).map(([name, text]) => [name, numberFor(name, text)]));
  },
};
