import { MOST_BYTES } from "../../applications/coding/input.js";
import { parseNumber } from "../../text/numbers.js";
import { wholeFile } from "./files.js";
import { choice, flag } from "./input.js";

/** The inputs of the commands that code a file. */
export const coding = {
  order: choice("--order <bytes>", "how many earlier bytes predict the next (default: 0)", [0, 1, 2]),
  depth: flag(
    "--depth <bytes>",
    "in its place, mix all context trees of up to so many bytes; 6 suits text",
    parseNumber,
  ),
  concentration: flag(
    "--concentration <a>",
    "the Dirichlet parameter (default: 0.5, or 0.125 with --depth)",
    parseNumber,
  ),
  bytes: wholeFile("any file", MOST_BYTES, "Split it"),
};
