// A function of each entry of an array, with the kernel's bits.
import { emit } from "../../kernel/programs.js";
import { exp } from "../graph/algebra.js";
import { column, type Node } from "../graph/node.js";
import { compile } from "./compile.js";

export type OnEach = (values: Float64Array, inputs?: ArrayLike<number>) => Float64Array;

/** Compiles a function once, for many arrays. */
export function onEach(f: (x: Node) => Node): OnEach {
  const program = compile([], { emits: [f(column(0))] });
  return (values, inputs) => emit(program, 1, { inputs, points: { count: values.length, columns: [values] } })[0];
}

export const applyToEach = (f: (x: Node) => Node, values: Float64Array): Float64Array => onEach(f)(values);

export const expOfEach = (logs: Float64Array): Float64Array => applyToEach(exp, logs);
