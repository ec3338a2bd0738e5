// The quantity that a neighbourhood of θ₀ is measured in.
import { AsymbayesError } from "../errors.js";
import { type Quantity, quantityNamed } from "../inference/posterior/quantity.js";
import { marginalModel } from "../model/hyperparameters.js";
import type { Model } from "../model/model.js";

/** Reads the option `parameter` as a function of θ: one of the likelihood's parameters, or a quantity derived from them. */
export function readQuantity(whole: Model, name: unknown): Quantity {
  const model = marginalModel(whole);
  const isIn = ({ parameters, derived }: Model): boolean => [...parameters, ...derived].includes(name as string);
  if (isIn(model) || !isIn(whole)) return quantityNamed(model, name, "parameter");
  const what = whole.derived.includes(name as string) ? "uses a hyperparameter" : "is a hyperparameter";
  const cause = `${name} ${what}, which the likelihood does not use, so its posterior does not close in`;
  throw new AsymbayesError("CONDITION", `${cause}. posteriorTail gives its tails for any data.`);
}
