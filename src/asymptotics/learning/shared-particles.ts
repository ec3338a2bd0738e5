// Each sample's posterior lies where the divergence K is of the order 1/n. So one run of sequential Monte Carlo draws
// particles from a law that is a little wider than that, and many samples are weighed on them:
//
//   m(Xⁿ)/p(Xⁿ) = Z · mean of exp(Σ log p(Xᵢ|θ)/p(Xᵢ|θ₀) + βnH(θ)),   θ ∼ e^(−βnH) w / Z,   H ≈ K.
import { anneal, meanLogEvidence } from "../../kernel/annealing.js";
import { exp, log } from "../../kernel/math.js";
import { joined } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import { expm1, mul, neg, square, sub } from "../../model/graph/algebra.js";
import { input, make, type Node, node, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import { conditionals } from "../../simulation/experiment.js";
import { rulesOf } from "../../simulation/sampling.js";
import { gaussRule } from "../../truth/rows/gauss.js";
import { coveringsOf, type Table } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";
import { dot } from "../../truth/vectors.js";
import { cellsOf } from "./cell.js";
import { BATCH, compileDistance, inRow } from "./distance.js";
import { type Candidates, sampleOf } from "./residuals.js";
import { regrouped } from "./rounding.js";

/** Samples are counts on the first rule, and the second checks it. */
export type Rules = readonly [coarse: Table, fine: Table];

export interface Particles {
  /** Their coordinates, one particle after another. */
  readonly thetas: Float64Array;
  /** H at each. */
  readonly distances: Float64Array;
  /** βn and log Z. The second is NaN where rounding has ended the run early. */
  readonly size: number;
  readonly logMass: number;
}

/** The rows at which H is taken: a Gauss rule where a row is one number, and else a sample. */
function fewRowsOf(truth: Truth): Candidates {
  const [{ coarse }, { law, rows }, d] = [rulesOf(truth), truth.source, truth.theta.length];
  if (rows || law.support.values || law.admits) return sampleOf(coarse, 4 + 2 * d);
  const { values, weights } = gaussRule({ values: coarse.columns[0], weights: coarse.weights }, d + 1);
  return { count: values.length, columns: [values], weights };
}

const total = (term: Node): Node => make(Op.Total, [term, node(1)]);

function compileFor(truth: Truth) {
  const { structure, rows } = truth.source;
  const [cell] = cellsOf(structure, truth.theta);
  const [fitted, own] = [cell.theta.slice(0, truth.theta.length), truth.theta.map(node)].map(structure.likelihoodAt);
  const logRatio = sub(fitted.logDensity(structure.observed), own.logDensity(structure.observed));
  const few = fewRowsOf(truth);
  const residuals = Array.from(few.weights, (weight, row) =>
    mul(Math.sqrt(weight / 2), regrouped(inRow(logRatio, few, row))),
  );
  // A rule for rows is too rough for the terms of first order to cancel in it, so they are cancelled beforehand.
  const divergence = total(rows ? sub(expm1(logRatio), logRatio) : neg(logRatio));
  const cells = new Map(structure.leaves.map((leaf) => [leaf, input(leaf.value, leaf.range)]));
  return {
    cell,
    logRatio,
    distance: compileDistance(cell, residuals, fitted.requirements, few),
    moments: compile([divergence, total(square(logRatio))], { batched: true }),
    atNode: compile([substitution(cells)(logRatio)], { batched: true }),
  };
}

export class SharedParticles {
  private readonly compiled: ReturnType<typeof compileFor>;
  private readonly dimension: number;
  /** The log of an n at which the prior's draws still have nearly equal weights. */
  private readonly firstDepth: number;

  constructor(
    private readonly truth: Truth,
    private readonly n: number,
    private readonly seed: number,
  ) {
    this.compiled = compileFor(truth);
    this.dimension = this.compiled.cell.transforms.length;
    const usual = this.particlesIn(joined(this.compiled.cell.draw(BATCH, seed, 0))).distances.sort()[90];
    this.firstDepth = log(0.1 / (usual < Infinity ? usual : 1));
  }

  /** From coordinates as the kernel lays them out. */
  private particlesIn(batches: Float64Array): Pick<Particles, "thetas" | "distances"> {
    const { dimension } = this;
    const thetas = batches.map((_, place) => {
      const [i, k] = [Math.floor(place / dimension), place % dimension];
      return batches[(i - (i % BATCH)) * dimension + k * BATCH + (i % BATCH)];
    });
    const values = evaluate(this.compiled.distance.value, { thetas, count: thetas.length / dimension });
    return { thetas, distances: values.subarray(0, values.length / 2).map((_, i) => values[2 * i]) };
  }

  /** K and the mean square of the log-ratio, at each particle. */
  private momentsOn({ weights, columns }: Table, thetas: Float64Array): [Float64Array, Float64Array] {
    const count = thetas.length / this.dimension;
    const both = evaluate(this.compiled.moments, {
      thetas,
      count,
      points: { count: weights.length, columns, weights },
    });
    const part = (k: number): Float64Array => both.subarray(0, count).map((_, i) => both[2 * i + k]);
    return [part(0), part(1)];
  }

  draw(run: number, batches: number, tempering: number): Particles {
    const { cell, distance } = this.compiled;
    const depth = log(tempering * this.n);
    const record = {
      ...distance,
      likelyValues: [0, ...this.truth.theta],
      starts: joined(cell.draw(batches * BATCH, this.seed, 3 * run + 1)),
      firstDepth: Math.min(this.firstDepth, depth),
      depth,
      mostSlope: Infinity,
      sweeps: 12 + 4 * this.dimension,
    };
    const { particles, depths, logMass } = anneal(record, this.seed, 3 * run + 2);
    return { ...this.particlesIn(particles), size: exp(depth), logMass: depths.at(-1) === depth ? logMass : NaN };
  }

  /** The mean of log p/m over some samples, and the bias that has been taken off it. */
  weigh(run: number, { thetas, distances, size, logMass }: Particles, [coarse, fine]: Rules, samples: number) {
    const { n, compiled } = this;
    const { weights, columns } = coarse;
    const order = [...weights.keys()].sort((a, b) => weights[b] - weights[a] || a - b);
    const count = distances.length;
    const rows = order.map((j) =>
      evaluate(compiled.atNode, { thetas, count, inputs: columns.map((cells) => cells[j]) }),
    );
    // The counts give the fluctuation alone, and K the mean.
    const [divergences] = this.momentsOn(this.truth.source.rows ? coarse : fine, thetas);
    const logWeights = distances.map((each, i) => size * each - n * divergences[i]);
    for (const [k, row] of rows.entries())
      for (let i = 0; i < count; i++) logWeights[i] -= n * weights[order[k]] * row[i];
    const record = { n, samples, logWeights, logRatios: joined(rows), conditional: conditionals(weights, order) };
    const { value, bias } = meanLogEvidence(record, this.seed, 3 * run + 3);
    return { value: -(logMass + value + bias), bias };
  }

  /** The factor by which H exceeds K at all but a few particles. Their law would be too narrow by that. */
  excessOfDistance({ thetas, distances }: Particles, [coarse, fine]: Rules): number {
    const [divergences] = this.momentsOn(this.truth.source.rows ? coarse : fine, thetas);
    const ratios = distances.map((each, i) => each / (divergences[i] + 0.1 / this.n)).sort();
    return ratios[Math.floor(0.98 * ratios.length)];
  }

  /** How far the coarse rule moves the log-likelihood's mean and half its variance, on average. */
  biasOfRule({ thetas, distances, size }: Particles, rules: Rules): number {
    const [rough, exact] = rules.map((rule) => this.momentsOn(rule, thetas.subarray(0, BATCH * this.dimension)));
    const shares = exact[0].map((divergence, i) => exp(size * (distances[i] - divergence)));
    const [ofMean, ofSquare] = [0, 1].map((k) =>
      Math.abs(
        dot(
          shares,
          rough[k].map((each, i) => Math.max(-1, Math.min(this.n * (each - exact[k][i]), 1))),
        ),
      ),
    );
    return ((this.truth.source.rows ? ofMean : 0) + ofSquare / 2) / shares.reduce((a, b) => a + b);
  }

  /** Rules that hold for the log-ratio at some of the particles, and not only near θ₀. */
  rulesFor({ thetas }: Particles): Rules | undefined {
    const { compiled, dimension, truth } = this;
    const functions = Array.from({ length: 12 }, (_, j) => {
      const values = compiled.cell.transforms.map(({ coordinate }, k): [Node, Node] => [
        coordinate,
        node(thetas[10 * j * dimension + k]),
      ]);
      const atParticle = substitution(new Map([...values, [truth.source.structure.observed, truth.source.x]]));
      return mul(Math.sqrt(this.n), atParticle(compiled.logRatio));
    });
    return coveringsOf(truth.source, truth.values, functions) as Rules | undefined;
  }
}
