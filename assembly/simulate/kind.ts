/** How a simulation draws its samples. src/simulation/experiment.ts imports this file too. */
export enum SourceKind {
  Observations,
  Mixture,
  Counts,
  Symbols,
}
