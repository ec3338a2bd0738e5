import { Doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { RulePoints } from "../generated/results";
import { List } from "../tape";

/** Collects the points of a rule. */
export class PointList {
  readonly weights: List = new List();
  readonly coarse: List = new List();
  readonly coordinates: List = new List();

  /** Adds point `i` of a target's batch, unless it has no weight. */
  addFrom(batch: Doubles, i: i32, dimension: i32, weight: f64): void {
    if (!(abs(weight) > 0)) return;
    this.weights.push(weight);
    for (let k = 0; k < dimension; k++) this.coordinates.push(batch[k * Size.Batch + i]);
  }

  describe(): RulePoints {
    return { weights: this.weights.slice, coarse: this.coarse.slice, coordinates: this.coordinates.slice };
  }
}
