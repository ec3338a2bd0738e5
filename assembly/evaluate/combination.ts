// A linear predictor, several terms to a pass. That saves most of the loads and stores.
import { add, mul } from "../math";
import { Operand, Step } from "./operand";

/** Up to `Size.Terms` terms aₖ·bₖ of a sum, where each b is constant along a line. */
export class Combination {
  count: i32 = 0;
  readonly a: StaticArray<Operand> = [new Operand(), new Operand(), new Operand(), new Operand()];
  readonly b: StaticArray<Operand> = [new Operand(), new Operand(), new Operand(), new Operand()];
}

/** Inlined with constants for `count` and `cRepeats`. */
function combineLines(step: Step, terms: Combination, count: i32, cRepeats: bool): void {
  const bytes = step.bytes;
  for (let line = 0; line < step.lines; line++) {
    const out = step.out + usize(line) * bytes;
    const c = step.c.line(line);
    const constant = v128.load64_splat(c);
    const a0 = terms.a[0].line(line);
    const a1 = terms.a[1].line(line);
    const a2 = terms.a[2].line(line);
    const a3 = terms.a[3].line(line);
    const b0 = v128.load64_splat(terms.b[0].line(line));
    const b1 = v128.load64_splat(terms.b[1].line(line));
    const b2 = v128.load64_splat(terms.b[2].line(line));
    const b3 = v128.load64_splat(terms.b[3].line(line));
    for (let i: usize = 0; i < bytes; i += 16) {
      let sum = add(mul(v128.load(a0 + i), b0), cRepeats ? constant : v128.load(c + i));
      if (count > 1) sum = add(mul(v128.load(a1 + i), b1), sum);
      if (count > 2) sum = add(mul(v128.load(a2 + i), b2), sum);
      if (count > 3) sum = add(mul(v128.load(a3 + i), b3), sum);
      v128.store(out + i, sum);
    }
  }
}

function combineSo(step: Step, terms: Combination, count: i32): void {
  if (step.c.repeats) inline.always(combineLines(step, terms, count, true));
  else inline.always(combineLines(step, terms, count, false));
}

const BY_COUNT: StaticArray<(step: Step, terms: Combination) => void> = [
  (step, terms) => inline.always(combineSo(step, terms, 1)),
  (step, terms) => inline.always(combineSo(step, terms, 2)),
  (step, terms) => inline.always(combineSo(step, terms, 3)),
  (step, terms) => inline.always(combineSo(step, terms, 4)),
];

/** Writes the step's c plus the terms. */
export function combine(step: Step, terms: Combination): void {
  BY_COUNT[terms.count - 1](step, terms);
}
