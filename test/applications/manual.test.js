import { test } from "vitest";
import { runExamples } from "../manual.js";

test.each(["coding.md", "estimation.md", "testing.md"])("the examples in %s give what they say", (page) =>
  runExamples(page),
);
