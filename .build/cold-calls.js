// Keeps the optimiser from copying functions that allocate or read a tape into their callers. No hot loop calls them.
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
];

export default class ColdCalls extends Transform {
  afterCompile(module) {
    for (const pattern of COLD) {
      binaryen.setPassArgument("no-inline", pattern);
      module.runPasses(["no-inline"]);
    }
  }
}
