import { withKernel } from "./instance.js";
import { download, uploadPoints } from "./memory.js";

/** The dot products of all pairs of some equally long columns, row by row. */
export const gramOf = (columns: readonly Float64Array[]): Float64Array =>
  withKernel((kernel) =>
    download(kernel, kernel.gram(uploadPoints(kernel, { count: columns[0].length, columns }), columns.length)),
  );
