/**
 * Pictures of results, as SVG.
 *
 * @module asymbayes/plot
 */

// A page can import pictures/ alone, and leave curves/ to its workers.
/// <reference lib="dom" preserve="true" />
export * from "./curves/index.js";
export * from "./pictures/index.js";
