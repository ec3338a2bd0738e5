import { AsymbayesError } from "../../errors.js";
import { marginalModel } from "../../model/hyperparameters.js";
import { definitionOf, type Model, model as modelOf } from "../../model/model.js";
import { namedTheta, type Theta } from "../../model/values.js";
import { badOption, finiteNumber, listOf, optional, positiveNumber, readOptions } from "../../options.js";
import { lagsOf } from "../../truth/source.js";
import {
  informationOf,
  isPossible,
  readAbstractTruth,
  readTruth,
  TRUTH_CHECKS,
  type TruthOptions,
} from "../../truth/truth.js";
import {
  convexEnvelopes,
  type Envelope,
  envelopesOf,
  gridOf,
  scaledConvergence,
  scaleOf,
  uniformConvergence,
} from "./convergence.js";
import { consistency, identityOf, modeConvergence } from "./identity.js";
import { localConditions } from "./local.js";
import { absoluteContinuity, smoothDivergence, smoothPriors } from "./regularity.js";
import { settingOf } from "./setting.js";
import { allHold, type Verdict } from "./verdict.js";

export interface CheckConditionsOptions extends TruthOptions {
  /** The δ of Fu and Kass's envelopes. Default 0.1. */
  readonly delta?: number;
  /** The values of a model's one parameter at which to give the envelopes. Default: a grid about θ₀. */
  readonly at?: readonly number[];
}

export interface Condition extends Verdict {
  /** What the condition asks. */
  readonly statement: string;
  /** What its holding gives, or what is lost without it. */
  readonly follows: string;
}

export interface Conditions {
  /** θ₀. In a misspecified model it is the θ closest to the truth. */
  readonly theta: Theta;
  /** The divergence of θ₀ from the truth. */
  readonly divergence: number;
  /** The verdict on each condition of Clarke and Barron (1990). */
  readonly clarkeBarron: Readonly<Record<keyof typeof CLARKE_BARRON, Condition>>;
  /** `uniform` is (1.5), which their theorem does not need. */
  readonly fuKass: Readonly<Record<keyof typeof FU_KASS, Condition>>;
  /** The Q of Condition 4, where one is proved to work. */
  readonly Q: string | null;
  /** The envelopes H that `Q` gives, at each θ of `at`. */
  readonly envelopes: readonly Envelope[];
  /** The theorems whose every hypothesis is proved. Both papers take the rows to be independent, so with lags there is none. */
  readonly theorems: readonly string[];
}

type Wording = readonly [statement: string, gives: string, without: string];

const STILL = "tailRate needs no such condition, but Theorem 2.1 does not cover it.";

const CLARKE_BARRON = {
  condition1: [
    "The log-density is twice differentiable near θ₀, with dominated second derivatives",
    "With Conditions 2 and 3, the expansion (2.4) of D_n.",
    "Theorem 2.1 is silent. Conditions 2 and 4 would still make the expansion an upper bound.",
  ],
  condition2: [
    "The divergence is twice differentiable with J positive definite, and the prior is continuous and positive at θ₀",
    "The upper bound (2.10) on D_n.",
    "No theorem of the paper gives (d/2) log n. redundancy still gives D_n, and learningCoefficient how it grows.",
  ],
  condition3: [
    "The posterior concentrates on every neighbourhood of θ₀",
    "With Conditions 1 and 2, the expansion is a limit and the posterior is asymptotically normal.",
    "The term of θ₀ alone is at best an upper bound on D_n.",
  ],
  condition4: [
    "The log-density is differentiable in mean square at θ₀",
    "With Condition 2, the upper bounds (2.11) and (2.12).",
    "At best the weaker bound (2.10) is known.",
  ],
  soundness: [
    "Laws come near that of θ₀ only as θ comes near θ₀",
    "A uniformly exponentially consistent test of θ₀ exists.",
    "Theorem 2.2 does not give Condition 3.",
  ],
} satisfies Record<string, Wording>;

const FU_KASS = {
  condition1: ["All laws of the family have the same null sets", "λ_n is finite at every θ.", STILL],
  condition2: ["K is finite and twice differentiable", "Laplace's method applies at the edge of a tail.", STILL],
  condition3: ["The prior density is twice differentiable and bounded", "Where positive, it moves no exponent.", STILL],
  condition4: [
    "(λ_n − K)/Q tends to 0 uniformly, for a Q that grows away from θ₀",
    "From some n on, λ_n lies between the envelopes, which bound the normaliser (2.9) and the tail (2.15).",
    "Nothing ties the posterior's tails to K. Compare tailRate with a simulation.",
  ],
  condition5: ["The envelopes K ± δ|Q| are convex on each side of θ₀", "A tail's exponent is K at its edge.", STILL],
  condition6: [
    "The posterior mode tends to θ₀",
    "Tails about the mode have the exponents of those about θ₀.",
    "Tails about the mode may have other exponents than those about θ₀.",
  ],
  uniform: [
    "λ_n − K tends to 0 uniformly (1.5)",
    "No Q is needed for the rate (1.2).",
    "Condition 4 must serve in its place.",
  ],
} satisfies Record<string, Wording>;

function worded<Name extends string>(wordings: Record<Name, Wording>, verdicts: Record<Name, Verdict>) {
  const entries = (Object.keys(wordings) as Name[]).map((name) => {
    const [[statement, gives, without], verdict] = [wordings[name], verdicts[name]];
    const follows = verdict.holds === "unknown" ? `If it fails: ${without}` : verdict.holds ? gives : without;
    return [name, { statement, ...verdict, follows }];
  });
  return Object.fromEntries(entries) as Record<Name, Condition>;
}

/**
 * Which conditions of Clarke and Barron and of Fu and Kass hold for a model and a truth. A numerical probe can
 * refute a condition but not prove it, so some are `"unknown"`.
 *
 * @example checkConditions(m, { truth: { mu: 0 } }).clarkeBarron.condition2.holds
 */
export function checkConditions(original: Model, options: CheckConditionsOptions): Conditions {
  const checks = { ...TRUTH_CHECKS, delta: optional(positiveNumber, 0.1), at: optional(listOf(finiteNumber)) };
  const { truth: given, delta, at, ...settings } = readOptions(options, checks);
  // The proofs write θ₀ into expressions, which live as long as their model does.
  const model = marginalModel(modelOf(definitionOf(original) && original.text));
  const written = readTruth(model, given, settings);
  // More is proved of a named family, so the observations change their scale only where doubles fail it.
  const truth = written.source.jumps || informationOf(written)?.I ? written : readAbstractTruth(model, given, settings);
  if (truth.theta.length === 0) {
    throw new AsymbayesError(
      "CONDITION",
      "The conditions concern a parameter, and the model has none. Give one a prior.",
    );
  }
  if (at && (truth.theta.length > 1 || !at.every((theta) => isPossible(truth, [theta])))) {
    throw badOption("at", "a list of values that a model's only parameter can take", at);
  }
  const setting = settingOf(model, truth);
  const identity = identityOf(model, setting);
  const { soundness } = identity;
  const { condition1, condition2, condition4 } = localConditions(setting);
  const condition3 = consistency(setting, identity, condition2, condition4);

  const scale = scaleOf(setting);
  const [smoothK, prior, uniform] = [smoothDivergence(setting), smoothPriors(setting), uniformConvergence(setting)];
  const six = {
    condition1: absoluteContinuity(setting),
    condition2: smoothK,
    condition3: prior,
    condition4: scaledConvergence(setting, scale),
    condition5: convexEnvelopes(setting, scale, smoothK),
    condition6: modeConvergence(setting, identity, [condition2, prior, uniform]),
  };
  const isInFamily = !truth.minima;
  const theorems: [boolean, string][] = [
    [allHold(condition1, condition2, condition3), "Clarke and Barron, Theorems 2.1 and 2.4"],
    [isInFamily && allHold(soundness, condition2), "Clarke and Barron, Theorem 2.2"],
    [allHold(condition2, condition4), "Clarke and Barron, Theorem 2.3"],
    // Condition 3 is proved only for a prior that is positive all through its range.
    [
      isInFamily && allHold(...Object.values(six)),
      "Fu and Kass, Theorem 2.1, for tails that begin in the prior's range",
    ],
  ];
  const grid = (): number[] => gridOf(setting, [-2, -1, -0.5, -0.25, 0, 0.25, 0.5, 1, 2]);
  return {
    theta: namedTheta(model, truth.theta),
    divergence: truth.divergence,
    clarkeBarron: worded(CLARKE_BARRON, { condition1, condition2, condition3, condition4, soundness }),
    fuKass: worded(FU_KASS, { ...six, uniform }),
    Q: scale?.formula ?? null,
    envelopes: scale ? envelopesOf(setting, scale, delta, at ?? grid()) : [],
    theorems: lagsOf(truth.source).length > 0 ? [] : theorems.flatMap(([holds, name]) => (holds ? [name] : [])),
  };
}
