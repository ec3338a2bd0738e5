// The integral of likelihood times prior over N_δ. With J⁻¹ = LLᵀ, the ellipsoid gives each parameter a range that
// depends only on the earlier ones, so the integrand has no edge inside its ranges.
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { cached } from "../../cached.js";
import type { IntegralValue } from "../../inference/branches.js";
import type { Observations } from "../../inference/data.js";
import { evidenceIntegral } from "../../inference/evidence.js";
import { Integral } from "../../inference/integral.js";
import { add, div, mul, sqrt, square, sub, sum } from "../../model/graph/algebra.js";
import type { Node } from "../../model/graph/node.js";
import type { Structure } from "../../model/structure.js";
import type { Neighbourhood } from "./neighbourhood.js";

const placesOf = (structure: Structure): readonly number[] =>
  evidenceIntegral(structure)
    .problems()[0]
    .joint.places.filter((place) => place < structure.parameters.length);

/** Its inputs are, for each parameter in the order of integration, its θ₀ and its row of δ·L up to the diagonal. */
const integralFor = cached(
  (structure: Structure) =>
    new Integral(structure, (inputs) => {
      const whitened: Node[] = [];
      const constraints = placesOf(structure).flatMap((place) => {
        const centre = sum([inputs.add(), ...whitened.map((y) => mul(inputs.add(), y))]);
        const scale = inputs.add([Number.MIN_VALUE, Infinity]);
        const offset = sub(structure.parameters[place].leaf, centre);
        const reach = mul(scale, sqrt(sub(1, sum(whitened.map(square)))));
        whitened.push(div(offset, scale));
        return [add(reach, offset), sub(reach, offset)];
      });
      return { constraints };
    }),
);

export function massWithin(
  { truth, delta, whitening }: Neighbourhood,
  data: Observations,
  tolerance: number,
): IntegralValue {
  const { structure } = truth.source;
  const places = placesOf(structure);
  const roots = new Matrix(places.map((place) => whitening.matrix.getColumn(place)));
  // A product with its own transpose is symmetric to the last bit, as ml-matrix demands.
  const factor = new CholeskyDecomposition(roots.mmul(roots.transpose())).lowerTriangularMatrix.to2DArray();
  const values = places.flatMap((place, k) => [truth.theta[place], ...factor[k].slice(0, k + 1).map((x) => delta * x)]);
  return integralFor(structure).evaluate(data, values, {
    tolerance,
    subject: "the posterior's mass within delta of θ₀",
  });
}
