// The quantity that a neighbourhood of θ₀ is measured in.

import { AsymbayesError } from "../errors.js";
import type { Region } from "../inference/posterior/pieces.js";
import { type Quantity, quantityNamed } from "../inference/posterior/quantity.js";
import { isSolved } from "../inference/posterior/solved-walls.js";
import { type Interval, input, LINE } from "../model/graph/node.js";
import { marginalModel } from "../model/hyperparameters.js";
import type { Model } from "../model/model.js";

/** Reads the option `parameter` as a function of θ: one of the likelihood's parameters, or a quantity derived from them. */
export function readQuantity(whole: Model, name: unknown): Quantity {
  const model = marginalModel(whole);
  const isIn = ({ parameters, derived }: Model): boolean => [...parameters, ...derived].includes(name as string);
  if (isIn(model) || !isIn(whole)) return quantityNamed(model, name, "parameter", true);
  const what = whole.derived.includes(name as string) ? "uses a hyperparameter" : "is a hyperparameter";
  const cause = `${name} ${what}, which the likelihood does not use, so its posterior does not close in`;
  throw new AsymbayesError("CONDITION", `${cause}. posteriorTail gives its tails for any data.`);
}

/** Refuses a region with a curved wall, which a simulation's integrals would be slow to follow and might lose. */
export function checkSolved({ name, structure }: Quantity, region: Region, range: Interval = LINE): void {
  if (region.every((wallsAt) => isSolved(structure, wallsAt(input(0, range), input(1, range))))) return;
  const cause = `${name} cannot be solved for the last parameter that it uses, so its neighbourhoods cannot be simulated`;
  const advice =
    "Write that parameter's prior first, or make the quantity a parameter. tailRate and posteriorTail take it";
  throw new AsymbayesError("CONDITION", `${cause}. ${advice}.`);
}
