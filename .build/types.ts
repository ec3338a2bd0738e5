// Writes the package's declarations.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";

const FOLDER = "dist/types";

/** ml-matrix is bundled and not installed, so its declarations have to come along. */
function bringMatrixTypes(): void {
  copyFileSync("node_modules/ml-matrix/matrix.d.ts", `${FOLDER}/ml-matrix.d.ts`);
  for (const file of readdirSync(FOLDER, { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".d.ts")) continue;
    const path = join(FOLDER, file);
    const copy = posix.join(...relative(dirname(path), FOLDER).split(sep), "ml-matrix.js");
    writeFileSync(path, readFileSync(path, "utf8").replaceAll('"ml-matrix"', `"${copy}"`));
  }
}

/** `entries` has the source of each entry point, by its name. */
export function writeTypes(entries: Record<string, string>): void {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", ".build/tsconfig.types.json"], {
    stdio: "inherit",
  });
  bringMatrixTypes();
  // Under `node16` an ES module can import CommonJS but not the reverse, so one set that counts as CommonJS serves both.
  writeFileSync(`${FOLDER}/package.json`, '{ "type": "commonjs" }\n');
  for (const ending of ["d.cts", "d.ts"]) {
    for (const [name, path] of Object.entries(entries))
      writeFileSync(`dist/${name}.${ending}`, `export * from "./types/src/${path}.js";\n`);
  }
}
