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
}

const auto = (label: string, flag: string, hint = "automatic"): Field => ({ label, flag, hint, optional: true });
const toggle = (label: string, flag: string): Field => ({ ...auto(label, flag, "true or false"), toggle: true });

export const FIELDS = {
  rival: { ...auto("A model to compare", "--model", "none"), wide: true },
  truth: { label: "Truth", flag: "--truth", hint: "mu=0, sigma=1   or   student_t(3, 0, 1)", wide: true },
  covariates: {
    ...auto("Law of the covariates", "--covariates", "x ~ normal(0, 1), if the model has any"),
    wide: true,
  },
  truths: { label: "Values of θ₀", flag: "--truths", hint: "0.1; 0.3; 0.5   or   p=0.1..0.9", wide: true },
  null: { label: "Null", flag: "--null", hint: "p=0.5", wide: true },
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
  rows: { label: "Observations", hint: "1000" },
  drawSeed: { label: "Seed of the sample", hint: "1", optional: true },

  counts: auto("Column of counts", "--counts", "none"),
  // The reader's messages call these by name.
  decimal: auto("decimal", "--decimal"),
  delimiter: auto("delimiter", "--delimiter"),
  header: auto("header", "--header"),
  skip: auto("skip", "--skip", "0"),
  footer: auto("footer", "--footer", "0"),
  rowNames: toggle("rowNames", "--row-names"),
  missing: auto("missing", "--missing", "refuse or drop"),
} satisfies Record<string, Field>;

export type FieldName = keyof typeof FIELDS;

/** The fields of each source of data. */
export const SOURCES = {
  draw: ["law", "rows", "drawSeed"],
  csv: ["counts", "decimal", "delimiter", "header", "skip", "footer", "rowNames", "missing"],
} as const satisfies Record<string, readonly FieldName[]>;
