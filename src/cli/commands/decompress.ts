import { MOST_BYTES } from "../../applications/coding/input.js";
import { decompress } from "../../index.js";
import { parseNumber } from "../../text/numbers.js";
import { command } from "../command.js";
import { wholeFile } from "../input/files.js";
import { flag } from "../input/input.js";
import { destination } from "../output/destination.js";

export default command({
  name: "decompress",
  summary: "restore a file that compress has coded",
  example: "book.asb --output restored.txt",
  inputs: {
    save: destination({ binary: false }),
    maxLength: flag("--max-length <bytes>", "refuse a file that holds more than this (default: 2^30)", parseNumber),
    // A code can be longer than its source.
    bytes: wholeFile("a compressed file", 2 * MOST_BYTES, "It cannot have come from compress"),
  },
  run: ({ save, bytes, ...options }) => save(decompress(bytes, options)),
});
