import { AsymbayesError } from "../../errors.js";
import type { Model } from "../../model/model.js";
import { type Draws, entriesOf, gathered, type Theta } from "../../model/values.js";
import { readTable } from "../../table/index.js";
import { parseTheta } from "../../text/theta.js";
import { fileReader } from "./files.js";
import { flag, group, type Input } from "./input.js";

async function drawsIn(path: string, model: Model): Promise<Draws> {
  const columns = model.parameters.flatMap((name) => entriesOf(model, name));
  const table = await fileReader(path)((stream) => readTable(stream, { columns, footer: 0 }));
  return Object.fromEntries(model.parameters.map((name) => [name, gathered(model, name, (scalar) => table[scalar])]));
}

export const atOrDraws: Input<Theta | Draws> = group(
  {
    theta: flag("--at <values>", "parameter values, such as mu=0,sigma=1", parseTheta),
    draws: flag(
      "--draws <file>",
      "a CSV file with a column for each parameter, as posterior --draws writes it",
      (path, _, { model }) => drawsIn(path, model as Model),
    ),
  },
  ({ theta, draws }) => {
    if (!theta === !draws) throw new AsymbayesError("OPTION", "Give either --at or --draws.");
    return (theta ?? draws) as Theta | Draws;
  },
);
