// --set, which replaces the values of a model's definitions.
import type { Command } from "commander";
import type { Sweep } from "../../applications/sensitivity.js";
import { AsymbayesError } from "../../errors.js";
import { parseSettings, type Settings } from "../../text/settings.js";
import { append, type Input } from "./input.js";

const settingsIn = (call: Command): Settings => parseSettings(call.getOptionValue("set") ?? [], "--set");

/** For a command that takes a range. It comes before the model among the inputs. */
export const sweep: Input<Sweep | undefined> = {
  declare: (call) => call.addHelpText("after", "\nA range, as in --set r=0.05..2, gives the result at 25 values."),
  read: (call) => settingsIn(call).sweep,
};

/** The values by name. */
export const settings: Input<Settings["values"]> = {
  declare(call) {
    call.option("--set <name=value>", "replace the value of a definition in the model, such as r=0.5", append);
  },
  read(call, earlier) {
    const { values, sweep } = settingsIn(call);
    if (!sweep || earlier.sweep) return values;
    const message = `${call.name()} takes one value for ${sweep.name}. evidence, compare and posterior take a range.`;
    throw new AsymbayesError("OPTION", message);
  },
};

/** Refuses `--plot` where there is one value only. */
export function checkSwept({ sweep }: { readonly sweep?: Sweep }): void {
  if (!sweep) throw new AsymbayesError("OPTION", "This picture needs a range, as in --set r=0.05..2.");
}
