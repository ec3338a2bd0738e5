import { Op } from "../../../assembly/evaluate/op.js";
import type { SubroutineRecord } from "../../kernel/jobs.js";
import { apply } from "../../kernel/math.js";
import { checkLimit, LIMITS } from "../../limits.js";

export { Op };

/** Operations of the graph that the compiler turns into others. */
export enum Symbolic {
  Constant = 100,
  LogAddExp,
}

/** What a node's value changes with, as bits. */
export enum Varies {
  Input = 1,
  /** A sum over the data. */
  Data = 2,
  Theta = 4,
  Row = 8,
}

export type Interval = readonly [lower: number, upper: number];

/** Work that the kernel does for an `Op.Call` node, on the node's arguments. */
export interface Subroutine {
  readonly id: number;
  /** Whether it sums over the rows by itself. */
  readonly readsRows?: boolean;
  /** The derivative of one result by one argument, where the arguments are `at`. Without it, differences must serve. */
  slope?(result: number, argument: number, at: readonly Node[]): Node;
  /** The kernel's description of the work, giving these results in order. */
  record(results: readonly number[]): SubroutineRecord;
}

/** An immutable expression. Equal expressions on the same leaves are one object. */
export interface Node {
  readonly id: number;
  readonly op: Op | Symbolic;
  readonly args: readonly Node[];
  /** A constant's value, a leaf's index, a draw's kind or which result of a subroutine. */
  readonly value: number;
  readonly varies: number;
  /** The longest way down to a leaf. */
  readonly depth: number;
  readonly subroutine?: Subroutine;
  /** Given for a leaf, and worked out on demand for the rest. */
  range?: Interval;
  /** Nodes of which this is the newest argument. Kept here, they are collected with the leaves. */
  users?: Map<string, Node>;
}

export type Operand = Node | number;

export const LINE: Interval = [-Infinity, Infinity];

let lastId = 0;

export function newId(): number {
  return ++lastId;
}

function create(
  op: Op | Symbolic,
  args: readonly Node[],
  value: number,
  varies: number,
  range?: Interval,
  subroutine?: Subroutine,
): Node {
  const depth = args.reduce((most, arg) => Math.max(most, arg.depth + 1), 0);
  checkLimit(depth, LIMITS.depth, "operations on top of one another, once its priors and derivatives are written out");
  return { id: newId(), op, args, value, varies, depth, subroutine, range, users: undefined };
}

export function node(operand: Operand): Node {
  return typeof operand === "number" ? create(Symbolic.Constant, [], operand, 0, [operand, operand]) : operand;
}

export const input = (index: number, range: Interval = LINE): Node => create(Op.Input, [], index, Varies.Input, range);
export const column = (index: number, range: Interval = LINE): Node => create(Op.Column, [], index, Varies.Row, range);
export const weight = (): Node => create(Op.Weight, [], 0, Varies.Row, [0, Infinity]);
export const coordinate = (index: number, range: Interval = LINE): Node =>
  create(Op.Coordinate, [], index, Varies.Theta, range);

function variesOf(args: readonly Node[]): number {
  return args.reduce((bits, arg) => bits | arg.varies, 0);
}

/** A new random value in every row, or with `Varies.Theta` at every θ of a batch. No two draws are the same node. */
export function draw(kind: number, a: Operand = 0, b: Operand = 0, varies: number = Varies.Row): Node {
  const args = [node(a), node(b)];
  return create(Op.Draw, args, kind, variesOf(args) | varies);
}

export const isConstant = (x: Node): boolean => x.op === Symbolic.Constant;
export const is = (x: Node, value: number): boolean => isConstant(x) && x.value === value;
export const same = (a: Node, b: Node): boolean => a === b || (isConstant(a) && is(b, a.value));
export const hasRow = (x: Node): boolean => (x.varies & Varies.Row) !== 0;
export const hasTheta = (x: Node): boolean => (x.varies & Varies.Theta) !== 0;
export const isMixed = (x: Node): boolean => hasRow(x) && hasTheta(x);
export const isLeaf = (x: Node): boolean => x.op >= Op.Input && x.op <= Op.Weight;
/** Whether a node is a coordinate that has been given a range, as a parameter is by its prior. */
export const isConfined = (x: Node): boolean => x.op === Op.Coordinate && x.range !== LINE;
export const isReduction = (x: Node): boolean => x.op >= Op.Total && x.op <= Op.Largest;
export const readsRows = (x: Node): boolean => isReduction(x) || x.subroutine?.readsRows === true;

/** The node for an operation as it stands: constants are folded, and nothing else is rewritten. */
export function make(op: Op | Symbolic, args: readonly Node[], value = 0, subroutine?: Subroutine): Node {
  let owner: Node | undefined;
  let key = subroutine ? `${subroutine.id}.${value}` : `${op}`;
  for (const arg of args) {
    key += isConstant(arg) ? `=${arg.value}` : `#${arg.id}`;
    if (!isConstant(arg) && (!owner || arg.id > owner.id)) owner = arg;
  }
  if (!owner && op < Op.Input) return node(apply(op as Op, args[0].value, args[1]?.value, args[2]?.value));
  const known = owner?.users?.get(key);
  if (known) return known;

  const reduces = (op >= Op.Total && op <= Op.Largest) || subroutine?.readsRows;
  const varies = reduces ? (variesOf(args) & ~Varies.Row) | Varies.Data : variesOf(args) || Varies.Input;
  const made = create(op, args, value, varies, undefined, subroutine);
  if (owner) {
    owner.users ??= new Map();
    owner.users.set(key, made);
  }
  return made;
}

/** A recursive function over nodes that visits each only once. */
export function memoised<T>(compute: (x: Node, recurse: (x: Node) => T) => T): (x: Node) => T {
  const results = new Map<Node, T>();
  const recurse = (x: Node): T => {
    let result = results.get(x);
    if (result === undefined) {
      result = compute(x, recurse);
      results.set(x, result);
    }
    return result;
  };
  return recurse;
}

/** Every node under the roots, each after its arguments. The walk does not go below a node that `stops`. */
export function nodesOf(roots: readonly Node[], stops?: (x: Node) => boolean): Node[] {
  const found = new Set<Node>();
  const visit = (x: Node): void => {
    if (found.has(x)) return;
    if (!stops?.(x)) x.args.forEach(visit);
    found.add(x);
  };
  roots.forEach(visit);
  return [...found];
}

export function dependenceOnAny(leaves: readonly Node[]): (x: Node) => boolean {
  const varies = variesOf(leaves);
  return memoised((x, depends) => leaves.includes(x) || ((x.varies & varies) !== 0 && x.args.some(depends)));
}

export const dependenceOn = (leaf: Node): ((x: Node) => boolean) => dependenceOnAny([leaf]);
