// Keeps the optimiser from copying these functions into their callers, which would only add size.
import binaryen from "assemblyscript/binaryen";
import { Transform } from "assemblyscript/transform";

const COLD = [
  "~lib/rt/stub/__new",
  "~lib/rt/stub/__alloc",
  "~lib/rt/__*",
  "~lib/array/*#push",
  "~lib/array/ensureCapacity",
  "~lib/*#constructor",
  "assembly/arrays/doubles",
  "assembly/arrays/integers",
  "assembly/tape/*",
  "assembly/arrays/copy",
  "assembly/estimate/*",
  "assembly/optimize/target/Target*valueAt",
  "assembly/optimize/mode/Mode*distanceSquared",
  "assembly/optimize/mode/Mode*axis",
  "assembly/optimize/mode/Mode*measure",
  "assembly/optimize/probe/Probe*ladder",
  "assembly/optimize/scan/Scan*insert",
  "assembly/optimize/scan/Scan*addLandmark",
  "assembly/optimize/search/Search*climbFromRoot",
  "assembly/quadrature/line/Line*addSide",
  "assembly/quadrature/needles/*",
  "assembly/quadrature/breaks/*",
  "assembly/quadrature/line/Line*newPanel",
  "assembly/quadrature/line/Line*allowance",
  "assembly/quadrature/integral/Sum*termsFor",
  "assembly/quadrature/nodes/ModeNodes*pushOnAxis",
  "assembly/quadrature/nodes/ModeNodes*whole",
  "assembly/quadrature/continuous/ContinuousIntegral*cubature",
  "assembly/optimize/mode/Modes*remove",
  "assembly/optimize/mode/Mode*isResolved",
  "assembly/optimize/search/Search*climbAlong",
  "assembly/optimize/target/Target*mayHaveNeedles",
  "assembly/optimize/target/Target*costOfValue",
  "assembly/optimize/target/Target*swapPoints",
  "assembly/quadrature/integral/Sum*addCenter",
  "assembly/optimize/target/Roots*write",
  "assembly/optimize/target/Roots*ofRow",
  "assembly/optimize/mode/Mode*assign",
  "assembly/optimize/mode/Modes*add",
  "assembly/optimize/mode/Modes*leader",
  "assembly/optimize/cholesky/factorise",
  "assembly/importance/proposal/Proposal#add",
  "assembly/importance/proposal/Proposal#apportion",
  "assembly/importance/component/Component#assign",
  "assembly/importance/component/Conditional#standardise",
  "assembly/importance/columns/fillColumn",
  "assembly/math/scalar/logAddExp",
];

export default class ColdCalls extends Transform {
  afterCompile(module) {
    for (const pattern of COLD) {
      binaryen.setPassArgument("no-inline", pattern);
      module.runPasses(["no-inline"]);
    }
  }
}
