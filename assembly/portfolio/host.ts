// What src/kernel/portfolio.ts calls.
import { Points } from "../evaluate/points";
import { InvestorRecord } from "../generated/jobs";
import { Carried, Ledger, OptimalWeights } from "../generated/results";
import { handBack, Slice, Tape } from "../tape";
import { Fund } from "./fund";
import { Investor } from "./investor";
import { Optimum } from "./optimum";

/** The growth-optimal portfolio. The outcomes are weighted by their probabilities. */
export function optimalWeights(outcomes: Points, assets: i32): usize {
  const optimum = new Optimum(outcomes, assets);
  optimum.restart();
  optimum.solve(outcomes.weights, 0);
  return handBack<OptimalWeights>({ weights: Slice.first(assets, optimum.weights), gap: optimum.gap });
}

/** `portfolios` and `weightErrors` are as `Fund` takes them. */
export function carryFund(
  portfolios: Points,
  weightErrors: usize,
  periods: Points,
  assets: i32,
  tolerance: f64,
  mostLead: f64,
): usize {
  return handBack<Carried>(new Fund(portfolios, weightErrors, assets).carry(periods, tolerance, mostLead));
}

export function invest(investor: usize, history: Points): usize {
  return handBack<Ledger>(new Investor(InvestorRecord.read(new Tape(investor))).record(history));
}
