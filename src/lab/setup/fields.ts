// What the user can type. Every value is a text, written as on the command line.

export interface Field {
  readonly label: string;
  /** The flag that gives it on the command line. */
  readonly flag?: string;
  /** Shown while the field is empty. */
  readonly hint?: string;
  /** Whether it may be left empty. */
  readonly optional?: boolean;
  /** Whether it needs a line to itself. */
  readonly wide?: boolean;
  /** Whether it is "true" or "false", which the command line writes as --flag and --no-flag. */
  readonly toggle?: boolean;
  /** Whether it holds models, with a blank line between them. The command line gives each a flag. */
  readonly models?: boolean;
  /** What it offers, each with the text that the command line has for it. */
  readonly choices?: Readonly<Record<string, string>>;
}

const auto = (label: string, flag: string, hint = "automatic"): Field => ({ label, flag, hint, optional: true });
const choice = (label: string, flag: string, hint: string, choices: Field["choices"]): Field => ({
  ...auto(label, flag, hint),
  choices,
});
const toggle = (label: string, flag: string): Field => ({
  ...choice(label, flag, "true or false", { true: "true", false: "false" }),
  toggle: true,
});
const wide = (label: string, flag: string, hint: string): Field => ({ ...auto(label, flag, hint), wide: true });

const COVARIATES = wide("Law of the covariates", "--covariates", "x ~ normal(0, 1), if there are any");

export const FIELDS = {
  rival: { ...wide("Models to compare with it", "--model", "A blank line goes between two models."), models: true },
  set: wide("Values of definitions", "--set", "r=0.5   or a range   r=0.05..2"),
  priors: auto("Prior probabilities", "--priors", "equal"),
  truth: { label: "Truth", flag: "--truth", hint: "mu=0, sigma=1   or   student_t(3, 0, 1)", wide: true },
  covariates: COVARIATES,
  truths: { label: "Values of θ₀", flag: "--truths", hint: "0.1; 0.3; 0.5   or   p=0.1..0.9", wide: true },
  null: { label: "Null", flag: "--null", hint: "p=0.5", wide: true },
  design: wide("Where the data comes from", "--design", "the priors, or   delta=0.5"),
  threshold: { label: "Bayes factor that decides", flag: "--threshold", hint: "10" },
  from: auto("Look after each row from", "--from", "only at n"),
  power: { label: "Power", flag: "--power", hint: "0.8" },
  alternatives: { label: "Alternatives", flag: "--alternatives", hint: "mu=0.5; cauchy(1, 1)", wide: true },
  sizes: { label: "Sample sizes n", flag: "--n", hint: "10, 50, 1e3..1e6", wide: true },
  n: { label: "Sample size n", flag: "--n", hint: "1000" },
  parameter: { label: "Parameter", flag: "--parameter", hint: "mu" },
  epsilon: { label: "Epsilon ε", flag: "--epsilon", hint: "0.5" },
  delta: { label: "Delta δ", flag: "--delta", hint: "0.1" },
  payoff: auto("Payoff", "--payoff", "the observation"),
  prices: toggle("The data are prices", "--prices"),
  path: auto("Look after rows", "--path", "the last only"),
  r: auto("Exponent r", "--r", "none"),
  t: auto("Point t = √n(θ − θ₀)", "--t", "0"),
  interval: auto("Interval a, b", "--interval", "none"),
  alpha: auto("Level α", "--alpha", "0.05"),
  tolerance: auto("Error to reach", "--tolerance"),
  seed: auto("Seed", "--seed", "1"),

  law: { label: "Distribution", hint: "gamma(2.5, 1)", wide: true },
  drawTruth: { label: "Truth to simulate", flag: "--truth", hint: "a=1, b=2   or   y ~ normal(2 * x, 1)", wide: true },
  drawCovariates: { ...COVARIATES, label: "Covariates to simulate" },
  rows: { label: "Observations", flag: "--n", hint: "1000" },
  drawSeed: auto("Seed of the sample", "--seed", "1"),

  counts: auto("Column of counts", "--counts", "none"),
  // The reader's messages call these by name.
  decimal: choice("decimal", "--decimal", "automatic", { point: ".", comma: "," }),
  delimiter: choice("delimiter", "--delimiter", "automatic", {
    comma: ",",
    semicolon: ";",
    bar: "|",
    tab: "tab",
    space: "space",
  }),
  header: auto("header", "--header"),
  skip: auto("skip", "--skip", "0"),
  footer: auto("footer", "--footer", "0"),
  rowNames: toggle("rowNames", "--row-names"),
  missing: choice("missing", "--missing", "refuse", { refuse: "refuse", drop: "drop" }),
} satisfies Record<string, Field>;

export type FieldName = keyof typeof FIELDS;

/** The fields of each source of data. */
export const SOURCES = {
  draw: ["law", "rows", "drawSeed"],
  simulate: ["drawTruth", "drawCovariates", "rows", "drawSeed"],
  csv: ["counts", "decimal", "delimiter", "header", "skip", "footer", "rowNames", "missing"],
} as const satisfies Record<string, readonly FieldName[]>;
