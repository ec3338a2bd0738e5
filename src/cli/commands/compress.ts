import { compress } from "../../index.js";
import { command } from "../command.js";
import { coding } from "../input/coding.js";
import { destination } from "../output/destination.js";

export default command({
  name: "compress",
  summary: "code a file by a Bayes mixture",
  example: "--depth 6 book.txt --output book.asb",
  inputs: { save: destination({ binary: true }), ...coding },
  run: ({ save, bytes, ...options }) => save(compress(bytes, options)),
});
