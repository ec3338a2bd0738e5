// Turns a graph into the kernel's own operations, and fuses steps that would each cost a pass over a tile.
import { abs, add, neg, sub } from "../graph/algebra.js";
import { hasRow, hasTheta, is, make, memoised, type Node, node, nodesOf, Op, Symbolic } from "../graph/node.js";
import { isNonNegative } from "../graph/range.js";
import { withArguments } from "../graph/substitute.js";

/** One expression for both z and −z. */
function upToSign(z: Node): Node {
  if (z.op === Op.Mul && is(z.args[0], -1)) return upToSign(z.args[1]);
  return z.op === Op.Sub && z.args[0].id > z.args[1].id ? make(Op.Sub, z.args.toReversed()) : z;
}

/** The exp(−|z|) that a sigmoid, a softplus or a log(eᵃ + eᵇ) is made from. */
function decayOf({ op, args: [a, b] }: Node): Node | undefined {
  if (op === Op.Sigmoid || op === Op.Softplus) return make(Op.Decay, [upToSign(a)]);
  return op === Symbolic.LogAddExp ? make(Op.Decay, [upToSign(sub(a, b))]) : undefined;
}

/** A softplus or a log(eᵃ + eᵇ) as its larger argument, and the t that adds log(1 + t). */
function logSumParts(x: Node): [top: Node, excess: Node] {
  const [a, b = node(0)] = x.args;
  return [make(Op.Max, [a, b]), decayOf(x) as Node];
}

/** The functions of the row that have their exponential in common with another, as a term and its derivatives have. */
function sharingDecays(roots: readonly Node[]): Set<Node> {
  const users = new Map<Node, Node[]>();
  for (const x of nodesOf(roots)) {
    const decay = hasRow(x) && decayOf(x);
    if (decay) users.set(decay, [...(users.get(decay) ?? []), x]);
  }
  return new Set([...users.values()].filter(({ length }) => length > 1).flat());
}

/** Reads z as (a − b)·c, where only a differs from row to row. */
function affineParts(z: Node): [Node, Node, Node] {
  const [scale, rest] = z.op === Op.Mul && !hasRow(z.args[0]) ? z.args : [node(1), z];
  const shifted = rest.op === Op.Sub && !hasRow(rest.args[1]);
  return shifted ? [rest.args[0], rest.args[1], scale] : [rest, node(0), scale];
}

/** A parameter is its lower end plus eᵘ. Where that end is 0, its log is u, long after eᵘ has underflowed. */
function logPastUnderflow(x: Node): Node {
  const plain = make(Op.Log, [x]);
  const place = x.op === Op.Add ? x.args.findIndex(({ op }) => op === Op.Exp) : -1;
  return place < 0 ? plain : make(Op.Select, [neg(abs(x.args[1 - place])), x.args[place].args[0], plain]);
}

function lowerTotal(f: Node, lower: (x: Node) => Node, isUsedAgain: (x: Node) => boolean, shares: boolean): Node {
  const reduction = (op: Op, ...args: Node[]): Node => make(op, args.map(lower));
  if (f.op === Op.Softplus && !shares) return reduction(Op.TotalSoftplus, f.args[0]);
  const [inner] = f.args;
  if (f.op === Op.Abs && inner.op === Op.Sub && !hasRow(inner.args[1]))
    return reduction(Op.TotalDistance, ...inner.args);
  if (f.op === Symbolic.LogAddExp || f.op === Op.Softplus) {
    if (!shares && f.args.every(hasRow)) return reduction(Op.TotalLogAddExp, ...f.args);
    const [top, excess] = logSumParts(f);
    return add(reduction(Op.Total, top), reduction(Op.TotalLog1p, excess));
  }
  if (f.op === Op.Log1pSquare) return reduction(Op.TotalLog1pSquare, ...affineParts(f.args[0]));
  if (f.op === Op.Exp && !isUsedAgain(f)) return reduction(Op.TotalExp, ...affineParts(f.args[0]));
  if (f.op === Op.Deviance && f.args.slice(1).every(hasRow)) return reduction(Op.TotalDeviance, ...f.args);
  if (f.op === Op.Log1p && isNonNegative(f.args[0])) return reduction(Op.TotalLog1p, f.args[0]);
  if (f.op === Op.Square) return reduction(Op.TotalProduct, f.args[0], f.args[0]);
  return f.op === Op.Mul && f.args.every(hasRow) ? reduction(Op.TotalProduct, ...f.args) : reduction(Op.Total, f);
}

function usesIn(roots: readonly Node[]): Map<Node, number> {
  const uses = new Map<Node, number>();
  for (const used of [...roots, ...nodesOf(roots).flatMap((x) => x.args)]) uses.set(used, (uses.get(used) ?? 0) + 1);
  return uses;
}

function fuse(roots: readonly Node[]): Node[] {
  const uses = usesIn(roots);
  // Both steps must run over the same values, or fusing would repeat the first for every θ.
  const fusable = (x: Node, into: Node): boolean => uses.get(x) === 1 && hasRow(x) && hasTheta(x) === hasTheta(into);

  /** A sum or a difference as a·b + c, with the product taken from its k-th term. */
  function asMulAdd(x: Node, k: number): Node | undefined {
    const [term, other] = [x.args[k], x.args[1 - k]];
    const signed = (place: number, value: Node): Node => (x.op === Op.Sub && place === 1 ? neg(value) : value);
    // A negation must not cost a pass of its own.
    if (!fusable(term, x) || (x.op === Op.Sub && k === 0 && hasRow(other))) return undefined;
    const rest = signed(1 - k, fused(other));
    if (term.op === Op.Mul && !hasRow(term.args[0]))
      return make(Op.MulAdd, [fused(term.args[1]), signed(k, fused(term.args[0])), rest]);
    const { op, args } = fused(term);
    if (op !== Op.MulAdd || hasRow(args[2]) || hasRow(rest)) return undefined;
    // The product is rounded already, so adding the two constants first costs no digits.
    return make(Op.MulAdd, [args[0], signed(k, args[1]), add(signed(k, args[2]), rest)]);
  }

  const fused = memoised<Node>((x, recurse) => {
    const [scale, shifted] = x.op === Op.Mul ? x.args : [];
    if (shifted?.op === Op.Sub && !hasRow(scale) && fusable(shifted, x) && !hasRow(shifted.args[1]))
      return make(Op.Affine, affineParts(x).map(recurse));
    const isSum = x.op === Op.Add || x.op === Op.Sub;
    return (isSum && (asMulAdd(x, 0) ?? asMulAdd(x, 1))) || withArguments(x, x.args.map(recurse));
  });
  return roots.map(fused);
}

/** `given` replaces nodes whose values the program is handed. */
export function lower(roots: readonly Node[], given: ReadonlyMap<Node, Node>): Node[] {
  let uses: Map<Node, number> | undefined;
  const isUsedAgain = (x: Node): boolean => {
    uses ??= usesIn(roots);
    return uses.get(x) !== 1;
  };
  const sharing = sharingDecays(roots);
  const lowered = memoised<Node>((x, recurse) => {
    const replacement = given.get(x);
    if (replacement) return replacement;
    if (x.op === Op.Total) return lowerTotal(x.args[0], recurse, isUsedAgain, sharing.has(x.args[0]));
    if (x.op === Op.Log && !hasRow(x)) return logPastUnderflow(recurse(x.args[0]));
    if (x.op === Op.Sigmoid && sharing.has(x))
      return make(Op.SigmoidOfDecay, [x.args[0], decayOf(x) as Node].map(recurse));
    if (x.op !== Symbolic.LogAddExp && !sharing.has(x)) return withArguments(x, x.args.map(recurse));
    const [top, excess] = logSumParts(x);
    return make(Op.Add, [recurse(top), make(Op.Log1p, [recurse(excess)])]);
  });
  return fuse(roots.map(lowered));
}
