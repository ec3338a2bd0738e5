import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const MANIFEST = require.resolve("asymbayes/package.json");

export const release: { readonly version: string; readonly description: string } = require(MANIFEST);

/** The path of the manual's first page, which is installed with the package. */
export const MANUAL = join(dirname(MANIFEST), "README.md");
