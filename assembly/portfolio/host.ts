// What src/kernel/portfolio.ts calls.
import { Points } from "../evaluate/points";
import { Tape } from "../tape";
import { Fund } from "./fund";
import { Investor } from "./investor";
import { Optimum } from "./optimum";

/** The gap of the growth-optimal portfolio, then its weights. The outcomes are weighted by their probabilities. */
export function optimalWeights(outcomes: Points, assets: i32): f64[] {
  const optimum = new Optimum(outcomes, assets);
  optimum.restart();
  optimum.solve(outcomes.weights, 0);
  const out: f64[] = [optimum.gap];
  for (let i = 0; i < assets; i++) out.push(optimum.weights[i]);
  return out;
}

export function carryFund(fund: usize, periods: Points, assets: i32, tolerance: f64, mostLead: f64): f64[] {
  return new Fund(new Tape(fund), assets).carry(periods, tolerance, mostLead);
}

export function invest(investor: usize, history: Points, out: usize): void {
  new Investor(new Tape(investor)).record(history, out);
}
