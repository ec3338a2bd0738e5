// Integrates out indexed parameters that have no joint closed form, level by level. A level is a small model of its own,
// whose data are that level's rows and whose constants are the other parameters, so every closed form and rule serves it.
import { LevelResult } from "../../../assembly/levels/results.js";
import { AsymbayesError } from "../../errors.js";
import type { ProblemRecord } from "../../kernel/jobs.js";
import { LIMITS } from "../../limits.js";
import { type Law, mapped } from "../distributions/law.js";
import { add, mul, sum } from "../graph/algebra.js";
import {
  coordinate,
  dependenceOnAny,
  make,
  type Node,
  newId,
  node,
  nodesOf,
  Op,
  readsRows,
  type Subroutine,
} from "../graph/node.js";
import { rangeOf } from "../graph/range.js";
import { substitution } from "../graph/substitute.js";
import { splitByTheta, termsOf } from "../graph/terms.js";
import { total } from "../graph/total.js";
import type { Latent, Levels, LogDensity, Marginal } from "../marginal/block.js";
import type { Structure } from "../structure.js";
import { REAL_LINE } from "../support.js";
import type { Features } from "./features.js";
import { Inputs } from "./inputs.js";
import { branchesOf, type Joint, jointOf } from "./joint.js";
import { latticeOf } from "./level-lattice.js";
import { logisticNormalOf } from "./logistic-normal.js";

/** What is needed of a level's compiled problem. The compiler is handed in, since it calls this file. */
type Problem = ProblemRecord & { readonly joint: Joint; readonly features: Features; readonly inputCount: number };
type Compiler = (joint: Joint, inputs: Inputs) => Problem;

function checkIndices(latents: readonly Latent[]): void {
  const names = latents.map(({ name }) => name).join(", ");
  const cause = `The indexed parameters ${names} have no closed form in this model`;
  if (latents.some(({ index }) => index !== latents[0].index))
    throw new AsymbayesError("LIMIT", `${cause}, so they must all be indexed by the same column.`);
  if (latents.length > LIMITS.indexedNames)
    throw new AsymbayesError("LIMIT", `${cause}, so there can be at most ${LIMITS.indexedNames} of them.`);
}

/** What a level's integral needs of the other parameters, of the job's inputs and of the data as a whole. */
function operandsOf({ latents, constraints }: Levels, perRow: Node): Node[] {
  const ofPriors = latents.flatMap(({ prior, leaf }) => [
    prior.logDensity(leaf),
    prior.draw(),
    prior.support.lower,
    prior.support.upper,
    ...prior.requirements,
  ]);
  return nodesOf([perRow, ...constraints, ...ofPriors], readsRows).filter(
    (x) => (x.op === Op.Coordinate || x.op === Op.Input || readsRows(x)) && latents.every(({ leaf }) => leaf !== x),
  );
}

/** The integrals of one level, one for each combination of its priors' components. */
function branchesOfLevel(levels: Levels, perRow: Node, operands: readonly Node[], compileProblem: Compiler): Problem[] {
  const leaves = levels.latents.map(({ leaf }, k) => coordinate(k, rangeOf(leaf)));
  const modelOn = (inputs: Inputs): Structure => {
    const inward = substitution(
      new Map([
        ...operands.map((operand) => [operand, inputs.add(rangeOf(operand))] as const),
        ...levels.latents.map(({ leaf }, k) => [leaf, leaves[k]] as const),
      ]),
    );
    const likelihood: Law = {
      family: "level",
      args: [],
      support: REAL_LINE,
      requirements: levels.constraints.map(inward),
      logDensity: () => inward(perRow),
      draw: () => node(NaN),
    };
    const parameters = levels.latents.map(({ name, prior }, k) => ({
      name,
      leaf: leaves[k],
      prior: mapped(prior, inward),
    }));
    return { ...levels.structure, likelihood, parameters, indexed: [] };
  };
  return branchesOf(modelOn(new Inputs())).map((_, branch) => {
    const inputs = new Inputs();
    const model = modelOn(inputs);
    return compileProblem(jointOf(model, branchesOf(model)[branch], { eliminates: () => true }), inputs);
  });
}

/** What is left of a log-density once its levels are integrated out. */
export function withoutLevels(
  { perRow, once }: LogDensity,
  levels: Levels,
  count: Node,
  compileProblem: Compiler,
): Marginal {
  const { latents } = levels;
  checkIndices(latents);
  const depends = dependenceOnAny(latents.map(({ leaf }) => leaf));
  const terms = [...termsOf(perRow, (x) => !depends(x))].map(([term, share]) => mul(share, term));
  const inner = sum(terms.filter(depends));
  const operands = operandsOf(levels, inner);
  const branches = branchesOfLevel(levels, inner, operands, compileProblem);
  const columns = nodesOf([inner, ...levels.constraints]).filter(({ op }) => op === Op.Column);
  const lattice = branches.length === 1 ? latticeOf(branches[0].joint, branches[0].features) : undefined;
  const layout = {
    operands: operands.length,
    inputs: Math.max(...branches.map(({ inputCount }) => inputCount)),
    column: latents[0].index.value,
    columns: Math.max(0, ...columns.map(({ value }) => value + 1)),
    read: [...new Set(columns.map(({ value }) => value))],
    branches,
    lattice,
    logistic: lattice && logisticNormalOf(branches[0].joint),
  };
  const subroutine: Subroutine = {
    id: newId(),
    readsRows: true,
    record: (results) => ({ levelIntegrals: { ...layout, results } }),
  };
  const rest = sum(terms.filter((term) => !depends(term)));
  // The rest of the log-density tells the kernel where little accuracy will do.
  const args = [...operands, splitByTheta(add(once, total(rest, count))).varying];
  return {
    perRow: rest,
    once: add(once, make(Op.Call, args, LevelResult.LogIntegral, subroutine)),
    error: make(Op.Call, args, LevelResult.Error, subroutine),
    conditionals: new Map(),
    operands,
  };
}
