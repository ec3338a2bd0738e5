import { createRequire } from "node:module";

export const release: { readonly version: string; readonly description: string } = createRequire(import.meta.url)(
  "asymbayes/package.json",
);
