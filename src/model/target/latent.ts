// Indexed parameters in the form in which they are integrated out. One with a location and a scale is written as
// location + scale·z, so that the centred and the non-centred spelling are one model, and a scale may shrink to 0.
import { cached } from "../../cached.js";
import { cauchy } from "../distributions/cauchy.js";
import { gumbel } from "../distributions/gumbel.js";
import { laplace } from "../distributions/laplace.js";
import { constraintsOf, type Law, mapped } from "../distributions/law.js";
import { logistic } from "../distributions/logistic.js";
import { normal } from "../distributions/normal.js";
import { studentT } from "../distributions/student-t.js";
import { add, exp, mul } from "../graph/algebra.js";
import { coordinate, dependenceOn, dependenceOnAny, type Node, node } from "../graph/node.js";
import { substitution } from "../graph/substitute.js";
import type { Latent, Levels } from "../marginal/block.js";
import { areNormal } from "../marginal/normal-levels.js";
import { type IndexedParameter, type Structure, withAncestors } from "../structure.js";

const [ZERO, ONE] = [node(0), node(1)];

/** The standard member of each family whose last two arguments are a location and a scale. */
const STANDARD: Readonly<Record<string, (args: readonly Node[]) => Law>> = {
  normal: () => normal.of({ mu: ZERO, sigma: ONE }),
  lognormal: () => normal.of({ mu: ZERO, sigma: ONE }),
  student_t: ([nu]) => studentT.of({ nu, mu: ZERO, sigma: ONE }),
  cauchy: () => cauchy.of({ mu: ZERO, sigma: ONE }),
  logistic: () => logistic.of({ mu: ZERO, s: ONE }),
  laplace: () => laplace.of({ mu: ZERO, b: ONE }),
  gumbel: () => gumbel.of({ mu: ZERO, beta: ONE }),
};

function standardised({ name, index, leaf }: IndexedParameter, prior: Law): Latent {
  if (!Object.hasOwn(STANDARD, prior.family)) return { name, index, leaf, prior, value: leaf };
  const [location, scale] = prior.args.slice(-2);
  const z = coordinate(leaf.value);
  const linear = add(location, mul(scale, z));
  return {
    name,
    index,
    leaf: z,
    prior: { ...STANDARD[prior.family](prior.args), requirements: prior.requirements },
    value: prior.family === "lognormal" ? exp(linear) : linear,
  };
}

/** One for each indexed parameter, and the function that rewrites an expression in them. */
export function latentsOf(indexed: readonly IndexedParameter[]): [Latent[], (x: Node) => Node] {
  const latents = new Map<IndexedParameter, Latent>();
  const rewriting = (): ((x: Node) => Node) =>
    substitution(new Map([...latents].map(([{ leaf }, { value }]) => [leaf, value])));
  const visit = (parameter: IndexedParameter): Latent => {
    const { prior, leaf } = parameter;
    if (!latents.has(parameter)) {
      const logDensity = prior.logDensity(leaf);
      for (const other of indexed) if (other !== parameter && dependenceOn(other.leaf)(logDensity)) visit(other);
      latents.set(parameter, standardised(parameter, mapped(prior, rewriting())));
    }
    return latents.get(parameter) as Latent;
  };
  return [indexed.map(visit), rewriting()];
}

/** A model's likelihood in its latent variables, and those of them that it depends on. */
export const levelsOf = cached((structure: Structure): { likelihood: Law; levels?: Levels } => {
  if (structure.indexed.length === 0) return { likelihood: structure.likelihood };
  const [all, rewrite] = latentsOf(structure.indexed);
  const written = mapped(structure.likelihood, rewrite);
  const perRow = written.logDensity(structure.observed);
  const latents = withAncestors(all, [perRow, ...constraintsOf(written, structure.observed)]);
  const likelihood = {
    ...written,
    requirements: [...written.requirements, ...all.flatMap(({ prior }) => prior.requirements)],
  };
  if (latents.length === 0) return { likelihood };
  const constraints = constraintsOf(likelihood, structure.observed).filter(
    dependenceOnAny(latents.map(({ leaf }) => leaf)),
  );
  const isNormal = constraints.length === 0 && areNormal(latents, perRow);
  return {
    likelihood,
    levels: { structure, latents, areNormal: isNormal, constraints },
  };
});
