// The part of ml-matrix that the build keeps (trim.js). tsconfig.json points here, so a use of any other part is a
// type error, and declaring a method here is all it takes to keep it.
export class Matrix {
  constructor(rows: number, columns: number);
  constructor(data: ArrayLike<ArrayLike<number>>);
  readonly rows: number;
  readonly columns: number;
  get(row: number, column: number): number;
  set(row: number, column: number, value: number): this;
  getRow(row: number): number[];
  getColumn(column: number): number[];
  diag(): number[];
  trace(): number;
  to2DArray(): number[][];
  clone(): Matrix;
  transpose(): Matrix;
  mmul(other: Matrix): Matrix;
}

export class EigenvalueDecomposition {
  constructor(matrix: Matrix, options: { assumeSymmetric: true });
  readonly realEigenvalues: number[];
  readonly eigenvectorMatrix: Matrix;
}

export class CholeskyDecomposition {
  constructor(matrix: Matrix);
  readonly lowerTriangularMatrix: Matrix;
}

export class LuDecomposition {
  constructor(matrix: Matrix);
  readonly determinant: number;
}
