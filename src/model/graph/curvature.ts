import { mul, probitOf, sub } from "./algebra.js";
import { hasTheta, memoised, type Node, nodesOf, Op, Symbolic } from "./node.js";
import { signOf } from "./range.js";

const CONVEX = 1;
const CONCAVE = 2;
const AFFINE = CONVEX | CONCAVE;

function scaled(curvature: number, sign: number): number {
  if (curvature === AFFINE || sign > 0) return curvature;
  return sign < 0 && curvature !== 0 ? AFFINE - curvature : 0;
}

/** For k·σ(z) or k·Φ(z) with k free of θ: the z, and k times the complement. */
export function shareOf(mean: Node): { z: Node; complement: Node } | undefined {
  const isProduct = mean.op === Op.Mul && !mean.args.every(hasTheta);
  const [p, k = 1] = isProduct ? [...mean.args].sort((a, b) => Number(hasTheta(b)) - Number(hasTheta(a))) : [mean];
  const z = p.op === Op.Sigmoid ? p.args[0] : probitOf(p);
  return z && { z, complement: mul(k, sub(1, p)) };
}

/**
 * Whether the rules of composition prove an expression concave in θ, which makes a search for a second
 * mode needless (Boyd and Vandenberghe 2004, section 3.2).
 */
export function isConcave(expression: Node): boolean {
  const means = new Set(nodesOf([expression]).flatMap(({ op, args }) => (op === Op.Deviance ? args[1] : [])));
  const curvatureOf = memoised<number>((x, of) => {
    if (!hasTheta(x) || x.op === Op.Coordinate) return AFFINE;
    const [a, b] = x.args;
    switch (x.op) {
      case Op.Add:
        return of(a) & of(b);
      case Op.Sub:
        return of(a) & scaled(of(b), -1);
      case Op.Mul:
        if (hasTheta(a) && hasTheta(b)) return 0;
        return hasTheta(a) ? scaled(of(a), signOf(b)) : scaled(of(b), signOf(a));
      case Op.Div:
        return hasTheta(b) ? 0 : scaled(of(a), signOf(b));
      case Op.Square:
        return of(a) === AFFINE || (of(a) === CONVEX && signOf(a) > 0) ? CONVEX : 0;
      case Op.Abs:
        return of(a) === AFFINE ? CONVEX : 0;
      case Op.Exp:
      case Op.Softplus:
        return of(a) & CONVEX;
      case Op.LogNormalCdf:
        return of(a) & CONCAVE;
      case Op.Select:
        return hasTheta(a) ? 0 : of(b) & of(x.args[2]);
      case Op.Max:
      case Symbolic.LogAddExp:
        return of(a) & of(b) & CONVEX;
      case Op.Min:
        return of(a) & of(b) & CONCAVE;
      case Op.Deviance: {
        // x·(log x − log m) − x + m. In a binomial term, the m of the successes and that of the failures add up to k.
        const share = shareOf(b);
        const isBinomial = share && means.has(share.complement) && of(share.z) === AFFINE;
        return hasTheta(a) ? 0 : isBinomial || of(x.args[2]) === AFFINE ? CONVEX : of(b) & of(x.args[2]) & CONVEX;
      }
      default:
        return 0;
    }
  });
  return (curvatureOf(expression) & CONCAVE) !== 0;
}
