import { mkdirSync, writeFileSync } from "node:fs";

export const GENERATED = "src/kernel/generated";

export function writeGenerated(file: string, contents: string | Uint8Array): void {
  mkdirSync(GENERATED, { recursive: true });
  writeFileSync(`${GENERATED}/${file}`, contents);
}

/** A module whose one export is a text. */
export const moduleOf = (name: string, text: string): string =>
  `export const ${name}: string = ${JSON.stringify(text)};\n`;
