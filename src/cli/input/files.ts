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
/** `size` is that of a file, and 0 where it is not known. */
type Reader = <Value>(consume: (stream: Pieces, size: number) => Promise<Value>) => Promise<Value>;

/** The bar is gone by the time that the reader says what it found. */
async function* piecesOf(path: string, size: number): Pieces {
  const [stream, bar] = [createReadStream(path), progressBar()];
  try {
    for await (const piece of stream) {
      if (size > 0) bar.show(stream.bytesRead / size, "reading");
      yield piece;
    }
  } finally {
    bar.stop();
  }
}

export const fileReader =
  (path: string): Reader =>
  (consume) =>
    usingFile("read", path, () => {
      const { size } = statSync(path);
      return consume(piecesOf(path, size), size);
    });

/** A file, or standard input. */
export function source(help: string): Input<Reader> {
  return group({ path: argument("[file]", `${help}; standard input if left out or -`) }, ({ path }): Reader => {
    if (path === undefined && process.stdin.isTTY) {
      throw new AsymbayesError("OPTION", "There is no input. Name a file, or pipe one in.");
    }
    return path === undefined || path === "-" ? (consume) => consume(process.stdin, 0) : fileReader(path);
  });
}

/** All of a file, which is refused as soon as it shows more than `limit` bytes. `advice` ends that message. */
export function readWhole(read: Reader, limit: number, advice: string): Promise<Buffer> {
  function check(length: number): void {
    if (length > limit) throw new AsymbayesError("LIMIT", `The file has over ${limit} bytes. ${advice}.`);
  }
  return read(async (stream, size) => {
    check(size);
    const pieces: Uint8Array[] = [];
    let length = 0;
    for await (const piece of stream) {
      length += piece.length;
      check(length);
      pieces.push(piece);
    }
    return Buffer.concat(pieces);
  });
}

export function wholeFile(help: string, limit: number, advice: string): Input<Uint8Array> {
  return group({ read: source(help) }, ({ read }) => readWhole(read, limit, advice));
}
