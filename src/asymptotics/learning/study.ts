// The runs of sequential Monte Carlo on one cell of the prior.
import { anneal } from "../../kernel/annealing.js";
import { joined } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import type { Annealed } from "../../kernel/results.js";
import { compile } from "../../model/program/compile.js";
import type { Cell } from "./cell.js";
import { BATCH, type Distance, distanceIn } from "./distance.js";
import { type Fit, fitOf } from "./fit.js";
import { checkTails } from "./orders.js";
import { refusal } from "./refusal.js";
import type { Residuals } from "./residuals.js";

/** The log of the factor by which a run raises n, unless rounding ends it sooner. */
const DEPTH = 300;
const FIRST_DEPTH = -3;
const PILOT_DEPTH = 50;
export const MOST_SLOPE = 200;
const FEWEST_RUNS = 4;
const FEWEST_BATCHES = 4;
/** The fewest runs may take so many times the budget. Rounding often ends them long before their full depth. */
const OVERRUN = 12;
/** The runs go on while another multiplicity has more than this probability. */
const SURE = 0.003;

/** A run's last particles, in the parameters as written. */
function thetasIn({ particles }: Annealed, { theta, transforms }: Cell): number[][] {
  const program = compile(theta);
  const coordinatesOf = (i: number): number[] => transforms.map((_, k) => particles[k * BATCH + i]);
  return Array.from({ length: BATCH }, (_, i) => [...evaluate(program, { thetas: coordinatesOf(i) })]);
}

export class Study {
  private distance: Distance;
  private readonly pilot: Annealed;
  private readonly sweeps: number;

  constructor(
    private readonly cell: Cell,
    private readonly residuals: Residuals,
    private readonly truth: readonly number[],
    private readonly seed: number,
    /** The work that all cells together should take. */
    private readonly budget: number,
  ) {
    this.sweeps = 12 + 4 * cell.transforms.length;
    this.distance = distanceIn(cell, residuals, truth);
    this.checkAffordable();
    this.pilot = this.run(0, 2, PILOT_DEPTH);
  }

  private run(stream: number, batches: number, depth: number, sweeps = this.sweeps): Annealed {
    const { distance, seed } = this;
    const starts = joined(distance.cell.draw(batches * BATCH, seed, 2 * stream));
    const settings = {
      likelyValues: [0, ...this.truth],
      starts,
      firstDepth: FIRST_DEPTH,
      depth,
      mostSlope: MOST_SLOPE,
      sweeps,
    };
    return anneal({ ...distance, ...settings }, seed, 2 * stream + 1);
  }

  /** The operations that one batch takes at one n. */
  private workOfStep({ cost }: Annealed): number {
    return BATCH * this.sweeps * (cost + 40 + 10 * this.cell.transforms.length);
  }

  private checkAffordable(): void {
    const least = FEWEST_RUNS * FEWEST_BATCHES * DEPTH * this.workOfStep(this.run(0, 1, FIRST_DEPTH, 1));
    if (least <= OVERRUN * this.budget) return;
    const cause = "as where a prior or a component is normalised by an integral at each θ, or the parameters are many";
    const excess = Math.ceil(least / (OVERRUN * this.budget));
    throw refusal(
      `the model needs ${excess} times the work that is allowed, ${cause}. A tolerance of 0.001 allows 16 times the default`,
    );
  }

  /** The pilot run's mean slope between two shares of its length. It is infinite where no θ gives the true law. */
  roughSlope(from = 0.7, to = 1): number {
    const { slopes } = this.pilot;
    const part = slopes.slice(Math.floor(from * slopes.length), Math.ceil(to * slopes.length));
    return slopes[slopes.length - 1] < MOST_SLOPE ? part.reduce((a, b) => a + b) / part.length : Infinity;
  }

  /** Checks the pilot's particles. A parameter that they crowd at one value is then counted from it, to save its digits. */
  prepare(): void {
    const { cell, pilot, residuals, truth } = this;
    const thetas = thetasIn(pilot, cell);
    checkTails(residuals, truth, thetas.slice(0, 16), Math.exp(pilot.depths[pilot.depths.length - 1]));
    const origins = cell.transforms.map(({ value }, k) => {
      const [center, place] = [pilot.centers[k], cell.theta.indexOf(value)];
      const room = Math.min(Math.abs(center), center - cell.ends[k][0], cell.ends[k][1] - center);
      const near = thetas.filter((theta) => Math.abs(theta[place] - center) < 0.01 * room);
      return near.length > BATCH / 5 ? center : undefined;
    });
    if (origins.some((origin) => origin !== undefined))
      this.distance = distanceIn(cell.countedFrom(origins), residuals, truth);
  }

  /** Adds runs until the fit is sure and has this deviation, or the operations are spent. */
  fit(deviation: number, operations: number): Fit | undefined {
    const dimension = this.cell.transforms.length;
    // Resampling biases a slope upward, by about itself over the number of particles.
    const batches = dimension > 4 || this.roughSlope() > 0.9 ? 2 * FEWEST_BATCHES : FEWEST_BATCHES;
    const runs: Annealed[] = [];
    for (let spent = 0; ; ) {
      const run = this.run(runs.length + 1, batches, DEPTH);
      runs.push(run);
      spent += run.depths.length * batches * this.workOfStep(run);
      if (runs.length < FEWEST_RUNS || (runs.length % 2 > 0 && spent < operations)) continue;
      const fit = fitOf(runs, dimension);
      if (!fit || spent >= operations || (fit.holds && fit.doubt < SURE && fit.deviation < deviation)) return fit;
    }
  }
}
