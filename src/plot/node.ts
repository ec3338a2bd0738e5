// `asymbayes/plot` in Node, which has no document of its own. The package's `exports` keep this from a page's bundle.
import { parseHTML } from "linkedom";
import { fallback } from "./draw/svg.js";

fallback.document = () => parseHTML("<html></html>").document;

export * from "./index.js";
