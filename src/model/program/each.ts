// A function of each entry of an array, with the kernel's bits.
import { emit } from "../../kernel/programs.js";
import { exp } from "../graph/algebra.js";
import { column, type Node } from "../graph/node.js";
import { compile } from "./compile.js";

export function applyToEach(f: (x: Node) => Node, values: Float64Array): Float64Array {
  return emit(compile([], { emits: [f(column(0))] }), 1, { points: { count: values.length, columns: [values] } })[0];
}

export const expOfEach = (logs: Float64Array): Float64Array => applyToEach(exp, logs);
