// A model with the law of its covariates, as a family of laws of a row: what results about all θ at once start from.
import { cached } from "../cached.js";
import { AsymbayesError, attempt } from "../errors.js";
import type { Points } from "../kernel/memory.js";
import { predictorsOf } from "../model/distributions/law.js";
import { variableOn } from "../model/distributions/normalised.js";
import { log1pSquare, square } from "../model/graph/algebra.js";
import { differentiator, outerProduct } from "../model/graph/derivative.js";
import { hasRow, type Node, node } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { total } from "../model/graph/total.js";
import { checkProper, isOneScalar, type Model, model as modelOf, structureOf } from "../model/model.js";
import type { Observed, Structure } from "../model/structure.js";
import { type Fisher, fisherFrom, fisherOf } from "../model/target/fisher.js";
import type { Joint } from "../model/target/joint.js";
import { meansOver } from "./rows/means.js";
import { afterSteps, byAllRows, firstNodes, type Nodes } from "./rows/nodes.js";
import { designIn, type Process, processOf } from "./rows/process.js";
import { ProductRule } from "./rows/product.js";
import { parentsOf } from "./rows/row-law.js";
import { type RowLawAtAnyTheta, rowLawAtAnyTheta } from "./series/at-any-theta.js";
import { checkHasLaw } from "./truth.js";

export interface Family {
  readonly structure: Structure;
  /** Unless a row is one plain number. */
  readonly rows?: RowFamily;
  /** The information in a joint's coordinates. For rows it is a sum over a rule for the covariates. */
  fisherIn(joint: Joint, tolerance?: number): Fisher;
}

/** A rule for the covariates, and its error in each entry of I. */
export interface CovariateRule {
  readonly points: Points;
  readonly error: number;
}

export class RowFamily {
  readonly process: Process;
  readonly law: RowLawAtAnyTheta;
  /** The covariates whose law is free of θ, which a rule is made for. The means over the rest are expressions. */
  private readonly onRule: Observed[] = [];

  /** The true parameters are the structure's own leaves, or else `theta`. */
  constructor(
    private readonly structure: Structure,
    readonly covariates: unknown,
    theta: readonly Node[] = structure.parameters.map(({ leaf }) => leaf),
  ) {
    this.process = processOf(structure, { truth: theta, covariates });
    this.law = rowLawAtAnyTheta(this.process);
    const known = this.process.listed.flatMap(({ leaves }) => leaves);
    for (const variable of this.process.variables) {
      if (this.process.observed.includes(variable) || !parentsOf(variable).every((parent) => known.includes(parent)))
        continue;
      known.push(variable.leaf);
      this.onRule.push(variable);
    }
  }

  /** The same family with other nodes as the true parameters. */
  at(theta: readonly Node[]): RowFamily {
    return new RowFamily(this.structure, this.covariates, theta);
  }

  /** The means of functions of a row, given the covariates on the rule. */
  private meansGiven(functions: readonly Node[]): Node[] {
    return meansOver(
      this.law.variables.filter((variable) => !this.onRule.includes(variable)),
      functions,
    );
  }

  /** The means of functions of a row, as sums over a rule for the covariates. */
  means(functions: readonly Node[]): Node[] {
    return this.meansGiven(functions).map((mean) => total(mean, node(1)));
  }

  /** A rule that holds for the information at some θ. */
  ruleFor(thetas: readonly (readonly number[])[]): CovariateRule {
    const { leaves, listed } = this.process;
    if (this.onRule.length === 0)
      return { points: afterSteps(firstNodes(1, leaves.length), listed.map(byAllRows)) as Nodes, error: 0 };
    const { parameters, likelihood, observed } = this.structure;
    const squares = this.meansGiven(
      parameters.map(({ leaf }) => square(differentiator(leaf)(likelihood.logDensity(observed)))),
    );
    const ats = thetas.map((theta) => substitution(new Map(parameters.map(({ leaf }, k) => [leaf, node(theta[k])]))));
    const predictors = this.meansGiven(predictorsOf(likelihood).filter(hasRow).map(ats[0]).map(log1pSquare)).map(
      ats[0],
    );
    const demand = { guides: predictors.map(square), probes: ats.flatMap((at) => squares.map(at)) };
    const rule = new ProductRule({ leaves, listed, variables: this.onRule }, demand, []).at({
      inputs: [],
      coarse: this.onRule.length > 1,
    });
    if (!rule) throw new AsymbayesError("CONVERGENCE", "No quadrature rule could be found for the covariates.");
    return { points: rule, error: rule.accuracy.means };
  }
}

/** Each rule stays on a joint's nodes for good, so the information is made once for each. */
const scalarFamilyOf = cached((structure: Structure): Family => {
  const { likelihood } = structure;
  const fisherIn = cached(({ inCoordinates, transforms }: Joint, ...tolerance: number[]): Fisher => {
    const x = variableOn(likelihood.support);
    return fisherOf(x, likelihood.support, inCoordinates(likelihood.logDensity(x)), transforms, ...tolerance);
  });
  return { structure, fisherIn };
});

/** The gradient of a row's log-density in a joint's coordinates. */
export const scoresIn = ({ likelihood, observed }: Structure, { inCoordinates, transforms }: Joint): Node[] =>
  transforms.map(({ coordinate }) => differentiator(coordinate)(inCoordinates(likelihood.logDensity(observed))));

/** `consequence` says what cannot be done for a model that has no law. `view` gives the model to take in its place. */
export function familyOf(model: Model, covariates: unknown, consequence: string, view = (own: Model) => own): Family {
  checkHasLaw({ structure: structureOf(model) }, consequence);
  checkProper({ structure: structureOf(model) });
  designIn(covariates);
  if (isOneScalar(model)) return scalarFamilyOf(structureOf(view(model)));
  // Expressions live as long as their model does, and these hold the law of this call's covariates.
  const structure = structureOf(view(modelOf(model.text)));
  const rows = attempt(() => new RowFamily(structure, covariates), "OPTION");
  // With no option to blame, it is the model that lacks something.
  if (rows instanceof AsymbayesError)
    throw covariates === undefined ? new AsymbayesError("CONDITION", `${consequence}. ${rows.message}`) : rows;
  const fisherIn = cached((joint: Joint): Fisher => {
    const scores = scoresIn(structure, joint);
    const products = outerProduct(scores);
    return fisherFrom(scores, rows.at(joint.theta).means(products));
  });
  return { structure, rows, fisherIn };
}
