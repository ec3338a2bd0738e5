import { AsymbayesError } from "../errors.js";

/** A file's text, or its bytes in UTF-8: whole, or as a Node or web stream. */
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

/** The source in short pieces, with every line end as "\n", the last line's too, and no byte-order mark. */
export async function* piecesOfText(source: TableSource): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let afterReturn = false;
  for await (const chunk of chunksOf(source)) {
    for (let start = 0; start < chunk.length; start += PIECE_LENGTH) {
      const part = chunk.slice(start, start + PIECE_LENGTH);
      const text = typeof part === "string" ? part : decoder.decode(part, { stream: true });
      if (text.includes("\0")) {
        throw new AsymbayesError("DATA", 'The file is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".');
      }
      yield text
        .slice(afterReturn && text[0] === "\n" ? 1 : 0)
        .replace(/\r\n?/g, "\n")
        .replaceAll("\ufeff", "");
      afterReturn = text.endsWith("\r");
    }
  }
  yield `${decoder.decode()}\n`;
}
