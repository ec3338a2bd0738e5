import { compress } from "../../index.js";
import { command } from "../command.js";
import { coding } from "../input/coding.js";
import { destination } from "../output/destination.js";

export default command({
  name: "compress",
  summary: "code a file by the Dirichlet mixture",
  example: "--order 2 book.txt --output book.asb",
  inputs: { save: destination({ binary: true }), ...coding },
  run: ({ save, bytes, ...options }) => save(compress(bytes, options)),
});
