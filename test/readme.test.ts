import { it } from "vitest";
import { runExamples } from "./manual.js";

it("the README's example gives the figures that it shows", () => runExamples("../README.md"));
