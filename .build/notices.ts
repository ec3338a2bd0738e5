import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { OutputAsset, OutputChunk } from "rolldown";

/** Writes the licences of the packages that a bundle holds, which ask to travel with their code. */
export function writeNotices(output: readonly (OutputChunk | OutputAsset)[], path: string): void {
  const inputs = output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
  const folders = inputs.flatMap((input) => input.match(/^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))];
  });
  writeFileSync(path, `${notices.flat().join("\n\n")}\n`);
}
