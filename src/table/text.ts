import { AsymbayesError } from "../errors.js";
import { decoderFor } from "./decode.js";

/** A file's text, or its bytes: whole, or as a Node or web stream. */
export type TableSource = string | Uint8Array | AsyncIterable<string | Uint8Array> | ReadableStream<Uint8Array>;

const PIECE_LENGTH = 1 << 16;

/** Not every browser can iterate a web stream. */
async function* chunksOfWebStream(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

function chunksOf(source: TableSource): Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array> {
  if (typeof source === "string" || source instanceof Uint8Array) return [source];
  if (Symbol.asyncIterator in Object(source)) return source as AsyncIterable<string | Uint8Array>;
  if ("getReader" in Object(source)) return chunksOfWebStream(source as ReadableStream<Uint8Array>);
  throw new AsymbayesError("DATA", "A table is read from a string, bytes or a stream. For a File, pass file.stream().");
}

/** Bytes come in pieces of one length, so that the first, which shows the encoding, is the same however a stream is cut. */
async function* piecesOf(source: TableSource): AsyncGenerator<string | Uint8Array> {
  const piece = new Uint8Array(PIECE_LENGTH);
  let filled = 0;
  for await (const chunk of chunksOf(source)) {
    for (let start = 0; start < chunk.length; ) {
      const part = chunk.slice(start, start + PIECE_LENGTH - filled);
      start += part.length;
      if (typeof part === "string") yield part;
      else {
        piece.set(part, filled);
        filled = (filled + part.length) % PIECE_LENGTH;
        if (filled === 0) yield piece;
      }
    }
  }
  if (filled > 0) yield piece.subarray(0, filled);
}

/** The source in short pieces, with every line end as "\n", the last line's too, and no byte-order mark. */
export async function* piecesOfText(source: TableSource): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  async function decode(bytes: Uint8Array): Promise<string> {
    decoder ??= await decoderFor(bytes);
    return decoder.decode(bytes, { stream: true });
  }
  let afterReturn = false;
  for await (const piece of piecesOf(source)) {
    const text = typeof piece === "string" ? piece : await decode(piece);
    if (text.includes("\0")) {
      throw new AsymbayesError(
        "DATA",
        'The file is not UTF-8, UTF-16 or Windows-1252 text. In a spreadsheet, save it as "CSV UTF-8".',
      );
    }
    yield text
      .slice(afterReturn && text[0] === "\n" ? 1 : 0)
      .replace(/\r\n?/g, "\n")
      .replaceAll("\ufeff", "");
    afterReturn = text.endsWith("\r");
  }
  yield `${decoder?.decode() ?? ""}\n`;
}

/** All of a short file, decoded as a table is. */
export async function textOf(source: TableSource): Promise<string> {
  let text = "";
  for await (const piece of piecesOfText(source)) text += piece;
  return text.slice(0, -1);
}
