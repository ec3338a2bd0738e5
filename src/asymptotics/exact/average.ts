// The mean of exact D_n under the prior, by Gauss–Kronrod rules whose panels are fitted to the prior.

import type { Bounded } from "../../bounded.js";
import { cached } from "../../cached.js";
import { normalPair } from "../../inference/conjugate/normal.js";
import { exp } from "../../kernel/math.js";
import { emit, ruleOf } from "../../kernel/programs.js";
import { beta } from "../../model/distributions/beta.js";
import { componentsOf, type Law } from "../../model/distributions/law.js";
import { variableOn } from "../../model/distributions/normalised.js";
import { sub } from "../../model/graph/algebra.js";
import { input } from "../../model/graph/node.js";
import { definitionOf, type Model } from "../../model/model.js";
import type { Structure } from "../../model/structure.js";
import { Rule } from "../../model/target/expectation.js";
import { conjugateRedundancy } from "./conjugate.js";
import { exactRedundancy } from "./redundancy.js";

/** How a rule is made. The `coarse` one has only the Gauss nodes of the same panels. */
interface Fineness {
  readonly tolerance: number;
  readonly coarse: boolean;
}

interface Point {
  readonly weight: number;
  readonly value: number;
  /** 1 − value */
  readonly complement: number;
}

/** Lighter nodes are left out. Under its own prior, D_n grows too slowly in the tails to make them count. */
const LIGHTEST = 1e-14;

const ruleFor = cached((law: Law) => {
  const y = variableOn(law.support);
  const rule = new Rule(y, law.support, law.logDensity(y), []);
  const compiled = cached((_: Rule, tolerance: number, coarse: boolean) => rule.compileLaw([0], { tolerance, coarse }));
  return { rule, compiled, columns: rule.tabulator([y, sub(1, y)]) };
});

/** A law's rule, given the values of the leaves in its arguments. It is empty where none was found. */
function pointsOf(law: Law, values: readonly number[], { tolerance, coarse }: Fineness): Point[] {
  const { rule, compiled, columns } = ruleFor(law);
  const inputs = rule.leaves.map((leaf) => values[leaf.value]);
  const { rule: points } = ruleOf(compiled(rule, tolerance, coarse), inputs);
  const [, ys, complements] = emit(columns, 3, { inputs, points });
  return Array.from(points.weights, (weight, j) => ({ weight, value: ys[j], complement: complements[j] }));
}

const marginalLaw = cached((_: Model) => beta.of({ a: input(0, [0, Infinity]), b: input(1, [0, Infinity]) }));

/** D_n is a sum over the symbols, so each needs only its own beta law, and the nodes of all are rows of one sum. */
function overSimplex(model: Model, concentrations: Float64Array, n: number, fineness: Fineness): Bounded | undefined {
  const strength = concentrations.reduce((a, b) => a + b);
  const repeats = new Map<number, number>();
  for (const a of concentrations) repeats.set(a, (repeats.get(a) ?? 0) + 1);
  const rules = [...repeats].map(([a, times]) =>
    pointsOf(marginalLaw(model), [a, strength - a], fineness).map(({ weight, value, complement }) => [
      times * weight,
      a,
      value,
      complement,
    ]),
  );
  if (rules.some((rule) => rule.length === 0)) return undefined;
  const rows = rules.flat();
  const [weights, ...columns] = [0, 1, 2, 3].map((k) => Float64Array.from(rows, (row) => row[k]));
  return conjugateRedundancy(definitionOf(model), [], n, { count: rows.length, columns, weights });
}

/** The product of the priors' rules, parents first. */
function gridOf({ parameters }: Structure, fineness: Fineness): { weight: number; theta: number[] }[] {
  const depth = (place: number): number => ruleFor(componentsOf(parameters[place].prior)[0].law).rule.leaves.length;
  const places = [...parameters.keys()].sort((a, b) => depth(a) - depth(b));
  return places.reduce(
    (grid, place) =>
      grid.flatMap(({ weight, theta }) =>
        componentsOf(parameters[place].prior).flatMap(({ law, logWeight }) => {
          const share = weight * exp(logWeight.value);
          const points = pointsOf(law, theta, fineness).filter((point) => share * point.weight > LIGHTEST);
          return points.map((point) => ({ weight: share * point.weight, theta: theta.with(place, point.value) }));
        }),
      ),
    [{ weight: 1, theta: parameters.map(() => 0) }],
  );
}

/**
 * ∫ w(θ) D_n(θ) dθ; or `undefined` where D_n has no exact form, or the rules do not reach the tolerance.
 * `pause` is awaited between two values of θ.
 */
export async function averageRedundancy(
  model: Model,
  n: number,
  tolerance: number,
  pause: () => Promise<void>,
): Promise<Bounded | undefined> {
  const { structure, simplex } = definitionOf(model);
  const known = new Map<string, Bounded | undefined>();
  const meanBy = async (fineness: Fineness): Promise<Bounded | undefined> => {
    if (simplex?.concentrations) return overSimplex(model, simplex.concentrations, n, fineness);
    if (!structure || !(model.dimension === 1 || normalPair(structure))) return undefined;
    let [mass, value, error] = [0, 0, 0];
    for (const { weight, theta } of gridOf(structure, fineness)) {
      await pause();
      const term = known.get(`${theta}`) ?? exactRedundancy(model, theta, n);
      if (!term) return undefined;
      known.set(`${theta}`, term);
      mass += weight;
      value += weight * term.value;
      error += weight * term.error;
    }
    return Math.abs(mass - 1) < 1e-8 ? { value, error: error + 1e3 * Math.abs(mass - 1) } : undefined;
  };

  for (const ofRule of [1e-7, 1e-12]) {
    const fine = await meanBy({ tolerance: ofRule, coarse: false });
    const coarse = fine && (await meanBy({ tolerance: ofRule, coarse: true }));
    if (!coarse) return undefined;
    const error = fine.error + Math.abs(fine.value - coarse.value) + 10 * ofRule * fine.value;
    if (error <= (ofRule < 1e-7 ? 1 : 0.1) * tolerance) return { value: fine.value, error };
  }
  return undefined;
}
