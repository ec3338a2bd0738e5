/** What spreadsheets and shells write, from jschardet's names to `TextDecoder`'s. Offered more, it errs on short files. */
const labelsFor = (opening: Uint8Array): Record<string, string> => ({
  ascii: "utf-8",
  "utf-8": "utf-8",
  "UTF-8-SIG": "utf-8",
  // jschardet has one name for both byte-order marks.
  "UTF-16": opening[0] === 0xfe ? "utf-16be" : "utf-16le",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  "Windows-1252": "windows-1252",
});

/** The decoder of a file that starts with these bytes. The detector is large, so it loads with the first file. */
export async function decoderFor(opening: Uint8Array): Promise<TextDecoder> {
  const { detect } = await import("jschardet");
  const labels = labelsFor(opening);
  return new TextDecoder(labels[detect(opening, { detectEncodings: Object.keys(labels) }).encoding ?? "utf-8"]);
}
