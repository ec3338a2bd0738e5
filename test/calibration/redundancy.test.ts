// How often D_n misses its true value. `npm run calibrate:redundancy` takes many more seeds, and prints the figures.
import { afterAll, expect, it } from "vitest";
import { model, redundancy } from "../../src/index.ts";
import { MULTILEVEL_CASES, CASES as SCALAR_CASES } from "./redundancy-cases.js";
import { ROW_CASES } from "./redundancy-rows.js";

const CASES = [...SCALAR_CASES, ...ROW_CASES, ...MULTILEVEL_CASES];
const IS_FULL = import.meta.env.MODE === "full";
const SEEDS = IS_FULL ? 200 : 4;
/** Nothing has been mended against the seeds from here on. After a mend, move it. */
const FIRST_SEED = 12e7;
/** So loose that most runs end at the fewest replicates, where a standard error is hardest to get right. */
const TOLERANCE = 0.02;

/** For each run, by how many standard errors it misses beyond `error`, and whether that is the smaller part by far. */
async function missesOf({ text, truth, covariates, n, sampling, excessAt, tolerance = TOLERANCE }, firstSeed, count) {
  const m = model(text);
  const exact = await excessAt(n);
  const options = { truth, covariates, n, sampling, method: "simulation", tolerance, workers: 1 };
  const misses = [];
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const { excess, error, standardError } = await redundancy(m, { ...options, seed });
    const beyond = Math.abs(excess - exact) - error;
    misses.push({ z: beyond > 0 ? beyond / standardError : 0, isSampled: error < 0.1 * standardError });
  }
  return misses;
}

const shareOver = (misses, z) => misses.filter((miss) => miss.z > z).length / misses.length;
const worstOf = (misses) => misses.reduce((worst, { z }) => Math.max(worst, z), 0);
/** The most that a share of 5% can come to in so many runs, but for one time in 30,000. */
const allowed = ({ length }) => 0.05 + 4 * Math.sqrt((0.05 * 0.95) / length);

const groups = new Map(CASES.map(({ group }) => [group, []]));

// Each case has seeds of its own, so that the cases are independent.
it.for(CASES.map((each, index) => ({ ...each, index })))(
  "$text at $truth and n = $n by $sampling never misses by five standard errors",
  { timeout: 1_800_000 },
  async (each) => {
    const misses = await missesOf(each, FIRST_SEED + 1000 * each.index, each.isCostly ? SEEDS / 2 : SEEDS);
    groups.get(each.group).push(...misses);
    expect(worstOf(misses)).toBeLessThan(5);
    if (IS_FULL) expect(shareOver(misses, 2)).toBeLessThan(allowed(misses));
  },
);

it("about 5% of the runs whose error is from sampling miss by two, and about a third by one", () => {
  const sampled = [...groups.values()].flat().filter(({ isSampled }) => isSampled);
  expect(shareOver(sampled, 2)).toBeLessThan(allowed(sampled));
  expect(shareOver(sampled, 1)).toBeGreaterThan(0.15);
});

it("the controls are not fitted through the few distinct samples of a rare outcome", async () => {
  const coin = CASES.find(({ truth, n }) => truth.t === 0.001 && n === 300);
  for (const sampling of ["observations", "counts"]) {
    expect(worstOf(await missesOf({ ...coin, sampling }, 48060, 12))).toBeLessThan(5);
  }
});

it("nor through those of one parameter among three", async () => {
  const tree = CASES.find(({ truth, n }) => truth.b === 0.0005 && n === 500);
  expect(worstOf(await missesOf(tree, 1350016, 1))).toBeLessThan(3);
});

it("a run that has met no extreme score says so in its standard error", async () => {
  const counts = CASES.find(({ truth, n, sampling }) => truth.t === 3.5 && n === 30 && sampling === "observations");
  for (const seed of [70012080, 70013188]) expect(worstOf(await missesOf(counts, seed, 1))).toBeLessThan(4.5);
});

afterAll(() => {
  if (!IS_FULL) return;
  const percent = (misses) => `${(100 * shareOver(misses, 2)).toFixed(1)}%`;
  const rows = [...groups, ["all", [...groups.values()].flat()]].map(([group, misses]) => {
    const sampled = misses.filter(({ isSampled }) => isSampled);
    const figures = { runs: misses.length, "over 2": percent(misses), worst: worstOf(misses).toFixed(1) };
    return { group, ...figures, sampled: sampled.length, "of these, over 2": percent(sampled) };
  });
  console.table(rows);
});
