import { Doubles, doubles } from "../arrays";
import { pair } from "../math";
import { seedStream, uniform } from "../random";
import { BLOCK } from "./columns";

/** Independent randomisations of the sequence. Their scatter is the estimate of the error. */
export const SHIFTS: i32 = 16;
/** Point i of a block belongs to randomisation ⌊i / RUN⌋. */
export const RUN: i32 = BLOCK / SHIFTS;

/** From test/kernel/reference/generating-vector.py. */
const GENERATING_VECTOR: StaticArray<u32> = [
  1, 439374227, 100426083, 578388851, 211251855, 760482795, 801247903, 539340825, 881353635, 673720255, 1072882099,
  776859959, 892766507, 603136937, 103123, 1044179561, 975412541, 767303963, 296308677, 786773059, 840749195, 633764939,
  853536509, 36244751, 220445987, 72579807, 922461677, 505295123, 458884855, 102879129, 1031449673, 711397473,
];

function reverseBits(index: u32): u32 {
  let reversed: u32 = 0;
  for (let rest = index; rest !== 0; rest &= rest - 1) reversed |= u32(1) << (31 - ctz(rest));
  return reversed;
}

/**
 * A lattice sequence in the unit cube, randomly shifted, with the mirror image of each point, which cancels all that
 * is odd about a mode. Each point is uniform, and the first 2ᵐ blocks hold a whole lattice for each shift.
 */
export class Sequence {
  blocks: i32 = 0;
  private shifts: Doubles;

  constructor(private dimension: i32) {
    this.shifts = doubles(SHIFTS * dimension);
  }

  restart(): void {
    this.blocks = 0;
    for (let i = 0; i < SHIFTS * this.dimension; i++) this.shifts[i] = uniform();
  }

  /** Writes the next block of points, as columns of `BLOCK` values. */
  next(out: usize): void {
    for (let i = 0; i < RUN; i += 2) {
      const reversed = reverseBits((this.blocks * RUN + i) >> 1);
      for (let k = 0; k < this.dimension; k++) {
        const position = f64(reversed * GENERATING_VECTOR[k]) / 4294967296;
        for (let shift = 0; shift < SHIFTS; shift++) {
          const shifted = position + this.shifts[k * SHIFTS + shift];
          const u = shifted - floor(shifted);
          v128.store(out + usize((k * BLOCK + shift * RUN + i) << 3), pair(u, 1 - u));
        }
      }
    }
    this.blocks++;
  }
}

/** The first `count` points of the lattice under each of `shifts` fixed shifts, coordinate by coordinate. */
export function latticePoints(dimension: i32, count: i32, shifts: i32): f64[] {
  const points: f64[] = [];
  seedStream(0, 0);
  for (let k = 0; k < dimension; k++) {
    for (let s = 0; s < shifts; s++) {
      const shift = uniform();
      for (let i = 0; i < count; i++) {
        const shifted = f64(reverseBits(i) * GENERATING_VECTOR[k % GENERATING_VECTOR.length]) / 4294967296 + shift;
        points.push(shifted - floor(shifted));
      }
    }
  }
  return points;
}
