import { test } from "vitest";
import { runExamples } from "../manual.js";

test.each([
  "coding.md",
  "designs.md",
  "estimation.md",
  "high-dimensions.md",
  "minimax.md",
  "next-term.md",
  "posterior.md",
  "singular.md",
  "testing.md",
  "truths.md",
])("the examples in %s give what they say", (page) => runExamples(page));
