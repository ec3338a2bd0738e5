// npm run calibrate -- [--suite families|applied|models] [--seed 22] [--settled 10000] [--first 1] [--minutes LIMIT] [--case NUMBER]...
import { inspect, parseArgs } from "node:util";
import * as library from "../../dist/index.js";
import * as applied from "./applied/cases.js";
import { cached } from "./cache.js";
import * as families from "./cases.js";
import { judge } from "./judge.js";
import * as models from "./models/cases.js";
import { oracle } from "./oracle.js";

const { values: options } = parseArgs({
  options: {
    suite: { type: "string", default: "families" },
    seed: { type: "string", default: "22" },
    settled: { type: "string", default: "10000" },
    first: { type: "string", default: "1" },
    minutes: { type: "string", default: "Infinity" },
    case: { type: "string", multiple: true },
  },
});

const SUITES = {
  families: [families.caseOf, oracle, ["closed-forms", "integrate", "laws", "oracle", "panel", "special"]],
  applied: [
    applied.caseOf,
    (drawn) => drawn.oracle(),
    ["cases", "curves", "line", "linear", "priors", "../special"].map((name) => `applied/${name}`),
  ],
  models: [
    models.caseOf,
    (drawn) => drawn.oracle(),
    [
      ...["groups", "linear", "oracle", "rows", "shapes"].map((name) => `models/${name}`),
      ...["applied/linear", "applied/priors", "integrate", "panel", "special"],
    ],
  ],
};
const [caseOf, ...ofOracle] = SUITES[options.suite];
const cachedOracle = cached(...ofOracle);

/** The oracle's own sums on a fine grid. Where the library has found far more mass, they begin to look at its medians. */
function secondLook(drawn, hasMore) {
  if (drawn.oracle) return drawn.oracle(true);
  const fit = hasMore && library.posterior(library.model(drawn.text), drawn.data, { counts: drawn.counts });
  const moved = (parameter) => (fit ? { ...parameter, value: fit.quantile(parameter.name, 0.5) } : parameter);
  const factors = drawn.factors.map((each) => ({ ...each, parameters: each.parameters.map(moved) }));
  return oracle({ ...drawn, factors }, true);
}

/** Runs a case, and prints it if it was asked for or is not simply right. */
function run(number) {
  const drawn = caseOf(Number(options.seed), number);
  let truth = cachedOracle(drawn);
  const start = process.cpuUsage();
  let verdict = judge(library, drawn, truth);
  const seconds = process.cpuUsage(start).user / 1e6;
  if ((drawn.factors || drawn.oracle) && [verdict.evidence, verdict.tail].some(({ outcome }) => outcome === "missed")) {
    const closer = secondLook(drawn, verdict.evidence.values?.[0] > truth.evidence.value + 1);
    const second = judge(library, drawn, closer);
    // A search errs by losing mass, so the first verdict stands unless the second look has settled on no less.
    const counts =
      (second.settled || closer.lower.error + closer.upper.error === Infinity) &&
      closer.evidence.value > truth.evidence.value - truth.evidence.error - closer.evidence.error;
    console.log(`${number}: the oracle looked again, and ${counts ? "that counts" : "keeps its first value"}`);
    if (counts) [truth, verdict] = [closer, second];
  }
  const { kind, dimension, n, text, data, counts, flaw, tail, tolerance } = drawn;
  const outcomes = [verdict.evidence.outcome, verdict.tail.outcome];
  if (options.case)
    console.log(
      inspect(
        { number, kind, text, n, flaw, data, counts, tail, tolerance, truth, verdict, seconds },
        { depth: 3, breakLength: 160 },
      ),
    );
  else if (outcomes.some((outcome) => outcome !== "right") || seconds > 3) {
    console.log(
      `${number}: ${verdict.settled ? "" : "unsettled, "}${outcomes.join(", ")}; ${seconds.toFixed(1)} s; n = ${n}; ${text}`,
    );
  }
  return { dimension, n, kind, settled: verdict.settled, outcomes, seconds };
}

function figuresOf(results) {
  const having = (test) => results.filter(({ outcomes }) => outcomes.some(test)).length;
  const answers = results.flatMap(({ outcomes }) =>
    outcomes.filter((outcome) => /right|uncovered|missed/.test(outcome)),
  );
  const percent = (count, all) => Number(((100 * count) / all).toFixed(2));
  return {
    cases: results.length,
    settled: results.filter(({ settled }) => settled).length,
    "silent misses": having((outcome) => outcome === "missed"),
    "covered %": percent(answers.filter((outcome) => outcome === "right").length, answers.length),
    "CONVERGENCE %": percent(
      having((outcome) => outcome === "CONVERGENCE"),
      results.length,
    ),
    "other refusals": having((outcome) => /^[A-Z]+$/.test(outcome) && outcome !== "CONVERGENCE"),
    crashes: having((outcome) => outcome === "crashed"),
    "mean ms": Math.round((1000 * results.reduce((sum, { seconds }) => sum + seconds, 0)) / results.length),
  };
}

const results = options.case?.map(Number).map(run) ?? [];
let missing = options.case ? 0 : Number(options.settled);
while (missing > 0 && performance.now() < 60_000 * Number(options.minutes)) {
  results.push(run(results.length + Number(options.first)));
  missing -= results.at(-1).settled;
}

const SIZES = [
  ["n = 0", 0],
  ["n ≤ 10", 10],
  ["n ≤ 100", 100],
  ["n ≤ 10⁴", 1e4],
  ["n ≤ 10⁶", 1e6],
];
const ROWS = [
  ["all", () => true],
  ...[...new Set(results.map(({ dimension }) => dimension))]
    .sort()
    .map((d) => [`d = ${d}`, ({ dimension }) => dimension === d]),
  ...(options.suite !== "families"
    ? [...new Set(results.map(({ kind }) => kind))].sort().map((name) => [name, ({ kind }) => kind === name])
    : SIZES.map(([name, most], i) => [name, ({ n }) => n <= most && !(n <= SIZES[i - 1]?.[1])])),
  ["unsettled", ({ settled }) => !settled],
];
const table = Object.fromEntries(ROWS.map(([name, test]) => [name, figuresOf(results.filter(test))]));
if (!options.case) console.table(table);

const { all } = table;
if (missing > 0 || all["silent misses"] + all.crashes > 0 || all["covered %"] < 99 || all["CONVERGENCE %"] >= 0.5) {
  console.error(
    "The bar is enough settled cases, no silent miss and no crash, 99% covered, and under 0.5% in CONVERGENCE.",
  );
  process.exitCode = 1;
}
