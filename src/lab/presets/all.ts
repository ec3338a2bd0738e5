import { APPLICATIONS } from "./applications.js";
import { BEYOND } from "./beyond.js";
import { ONE_SAMPLE } from "./one-sample.js";
import { PLANNING } from "./planning.js";
import { POSTERIOR } from "./posterior.js";
import type { Preset } from "./preset.js";
import { QUESTIONS } from "./questions.js";
import { REDUNDANCY } from "./redundancy.js";

const GROUPS = {
  "The cost of not knowing θ": REDUNDANCY,
  "From sample to sample": ONE_SAMPLE,
  "How the posterior settles": POSTERIOR,
  Applications: APPLICATIONS,
  "Questions about data": QUESTIONS,
  "Planning a study": PLANNING,
  "Beyond the papers": BEYOND,
};

export const PRESETS: readonly (Preset & { readonly group: string })[] = Object.entries(GROUPS).flatMap(
  ([group, entries]) => entries.map((entry) => ({ group, ...entry })),
);
