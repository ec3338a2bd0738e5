// A quantity that is normal given the coordinates, as a coefficient or a level of a linear model is. Its posterior is a
// mixture with a component for each node, whose distribution function needs no series.
import { cachedForGood } from "../../../cached.js";
import { log } from "../../../kernel/math.js";
import { joined, type Points } from "../../../kernel/memory.js";
import { evaluate } from "../../../kernel/programs.js";
import { div, exp, logNormalCdf, mul, square, sub } from "../../../model/graph/algebra.js";
import { column, input, make, node, Op } from "../../../model/graph/node.js";
import { compile } from "../../../model/program/compile.js";
import type { NodeSet, Part } from "./node-set.js";
import type { Reading, WeightedValues } from "./weighted-values.js";

/** The mean and the standard deviation at each node. */
export type Normals = readonly [means: Float64Array, sds: Float64Array, ...rest: Float64Array[]];

const MOST_STEPS = 40;
/** Where two parts differ by this share in the density, the components are too narrow to overlap. */
const ROUGH = 0.25;

/** Three points for each component, by Gauss and Hermite's rule. They have its first five moments. */
export function threePointLaw({ weights }: Part, [means, sds]: Normals): WeightedValues {
  const sides = [-1, 1].map((sign) => means.map((mean, i) => mean + sign * Math.sqrt(3) * sds[i]));
  const sixths = weights.map((weight) => weight / 6);
  return { values: joined([means, ...sides]), weights: joined([sixths.map((sixth) => 4 * sixth), sixths, sixths]) };
}

/** The mass, the mass below the input, and the density there. */
const sumsProgram = cachedForGood(() => {
  const [mean, sd, mass] = [0, 1, 2].map((k) => column(k));
  const z = div(sub(input(0), mean), sd);
  const terms = [node(1), exp(logNormalCdf(z)), div(exp(mul(-0.5, square(z))), mul(Math.sqrt(2 * Math.PI), sd))];
  return compile(terms.map((term) => make(Op.Total, [mul(mass, term), node(1)])));
});

export class NormalMixture {
  private readonly parts: Points[];

  constructor(
    private readonly set: NodeSet,
    normals: readonly Normals[],
  ) {
    this.parts = set.parts.map(({ weights }, k) => ({
      count: weights.length,
      columns: [...normals[k].slice(0, 2), weights],
    }));
  }

  /** One part's distribution function and density. */
  private ofPart(points: Points, x: number): number[] {
    const [mass, ...sums] = evaluate(sumsProgram(), { inputs: [x], points });
    return sums.map((sum) => sum / mass);
  }

  private at(x: number): number[] {
    const parts = this.set.shares.map((share, k) => (share > 0 ? this.ofPart(this.parts[k], x) : [0, 0]));
    return [0, 1].map((k) => parts.reduce((sum, own, part) => sum + this.set.shares[part] * own[k], 0));
  }

  /** The p quantile, by Newton's steps within Cantelli's bounds. There is none where the mixture is rough. */
  quantile(p: number, mean: number, sd: number, tolerance: number): Reading | undefined {
    let [below, above] = [mean - sd * Math.sqrt((1 - p) / p), mean + sd * Math.sqrt(p / (1 - p))];
    // The logistic law's quantile is a fair start.
    let x = mean + sd * 0.55 * log(p / (1 - p));
    for (let step = 0; step < MOST_STEPS; step++) {
      const [probability, density] = this.at(x);
      const offset = (p - probability) / density;
      if (Math.abs(p - probability) < tolerance * Math.min(p, 1 - p))
        return this.readingAt(x, offset, probability, density);
      [below, above] = probability < p ? [x, above] : [below, x];
      x = x + offset > below && x + offset < above ? x + offset : 0.5 * (below + above);
    }
    return undefined;
  }

  private readingAt(x: number, offset: number, probability: number, density: number): Reading | undefined {
    const parts = this.parts.map((points) => this.ofPart(points, x));
    const shares = parts.map((own) => own[1] / density - 1);
    if (!shares.every((share) => Math.abs(share) < ROUGH)) return undefined;
    const tail = Math.min(probability, 1 - probability);
    const missed = this.set.errorOf(
      parts.map((own) => own[0] - probability),
      shares.map((share) => 0.2 * tail * share),
    );
    const error = missed / density + 0.25 * Math.abs(offset) + Number.EPSILON * Math.abs(x);
    return { value: x + offset, error, missed, density };
  }
}
