// Recognises a level for assembly/levels/logistic-normal.ts: binary, binomial or negative binomial rows under their usual
// link, and a normal prior.
import type { LogisticNormalRecord } from "../../kernel/jobs.js";
import { add, div, mul, neg, softplus, sub, sum } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import { coordinate, hasTheta, is, isMixed, type Node, node, nodesOf, Op } from "../graph/node.js";
import { withPlainDeviances } from "../graph/plain-deviance.js";
import { substitution } from "../graph/substitute.js";
import { compile } from "../program/compile.js";
import type { Joint } from "./joint.js";

/** The level must be one that has a lattice. */
export function logisticNormalOf({ transforms, logLikelihood, ...joint }: Joint): LogisticNormalRecord | undefined {
  const z = transforms[0].coordinate;
  const d = differentiator(z);
  const at = (value: Node, x: Node): Node => substitution(new Map([[z, value]]))(x);
  const plain = withPlainDeviances(logLikelihood);
  const [line] = nodesOf([plain]).find((x) => x.op === Op.Softplus && isMixed(x))?.args ?? [];
  if (!line) return undefined;

  // A variable of its own stands for log(1 + exp(line)), which exceeds its mirror image by the line.
  const loss = coordinate(1);
  const forms = new Map([
    [softplus(line), loss],
    [softplus(neg(line)), sub(loss, line)],
  ]);
  const linear = substitution(forms)(plain);
  const prior = sum([joint.logPrior, joint.logJacobian, joint.logIndicator]);
  const [b, w, beta, precision] = [d(line), neg(differentiator(loss)(linear)), d(linear), neg(d(d(prior)))];
  if ([b, w, beta, precision].some(hasTheta)) return undefined;

  const mean = div(at(node(0), d(prior)), precision);
  const a = at(mean, line);
  const isBinary = logLikelihood === neg(softplus(line)) && is(w, 1);
  const alpha = add(at(mean, logLikelihood), mul(w, softplus(a)));
  const emits = isBinary ? [a, b] : [a, b, w, alpha, beta];
  return { isBinary, program: compile([at(mean, prior), precision], { emits }) };
}
