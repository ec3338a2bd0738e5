import { createReadStream, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { AsymbayesError } from "../../errors.js";
import { progressBar } from "../output/progress.js";
import { argument, group, type Input } from "./input.js";

/** Failures that the user mends by naming another path. */
const BAD_PATH = ["ENOENT", "EISDIR", "ENOTDIR", "EACCES", "ENAMETOOLONG", "ELOOP"];

/** Puts a failure of the file system in the user's terms. */
export async function usingFile<Value>(verb: string, path: string, use: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await use();
  } catch (error) {
    const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
    if (!known) throw error;
    const message = `Cannot ${verb} ${JSON.stringify(path)}: ${known[1]}.`;
    throw BAD_PATH.includes(known[0]) ? new AsymbayesError("OPTION", message) : new Error(message);
  }
}

type Pieces = AsyncIterable<Uint8Array>;
type Reader = <Value>(consume: (stream: Pieces) => Promise<Value>) => Promise<Value>;

/** The bar is gone by the time that the reader says what it found. */
async function* piecesOf(path: string): Pieces {
  const [{ size }, stream, bar] = [statSync(path), createReadStream(path), progressBar()];
  try {
    for await (const piece of stream) {
      if (size > 0) bar.show(stream.bytesRead / size, "reading");
      yield piece;
    }
  } finally {
    bar.stop();
  }
}

/** A file, or standard input. */
export function source(help: string): Input<Reader> {
  return group({ path: argument("[file]", `${help}; standard input if left out or -`) }, ({ path }): Reader => {
    if (path === undefined && process.stdin.isTTY) {
      throw new AsymbayesError("OPTION", "There is no input. Name a file, or pipe one in.");
    }
    if (path === undefined || path === "-") return (consume) => consume(process.stdin);
    return (consume) => usingFile("read", path, () => consume(piecesOf(path)));
  });
}

/** All of a file, which is refused as soon as it shows more than `limit` bytes. */
export function bytesOf(help: string, limit: number): Input<Uint8Array> {
  async function collect(stream: Pieces): Promise<Uint8Array> {
    const pieces: Uint8Array[] = [];
    let length = 0;
    for await (const piece of stream) {
      length += piece.length;
      if (length > limit) throw new AsymbayesError("LIMIT", `The input can have at most ${limit} bytes. Split it.`);
      pieces.push(piece);
    }
    return Buffer.concat(pieces);
  }
  return group({ read: source(help) }, ({ read }) => read(collect));
}
