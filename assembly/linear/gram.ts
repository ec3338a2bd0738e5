import { Op } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { plainSum } from "../evaluate/sums";

/** The products of all pairs among so many columns, as a square matrix. */
export function gram(points: Points, size: i32): f64[] {
  const products = new Array<f64>(size * size);
  for (let j = 0; j < size; j++) {
    for (let k = 0; k <= j; k++) {
      const sum = plainSum(Op.TotalProduct, points.column(j), points.column(k), 0, points.count);
      products[j * size + k] = products[k * size + j] = sum;
    }
  }
  return products;
}
