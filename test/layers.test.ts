import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";

// Lowest first. Files at the top of src/ and assembly/ are shared by all, but for the entry points.
const LAYERS = {
  src: [
    "kernel",
    "threads",
    "table",
    "model",
    "inference",
    "truth",
    "simulation",
    "asymptotics",
    "consistency",
    "applications",
    "text",
    "background",
    "cluster",
    "plot",
  ],
  assembly: [
    "generated",
    "math",
    "estimate",
    "random",
    "evaluate",
    "linear",
    "optimize",
    "projection",
    "importance",
    "quadrature",
    "levels",
    "subroutines",
    "draws",
    "portfolio",
    "trial",
    "simulate",
    "summary",
    "coder",
    "capacity",
    "annealing",
  ],
};
const TOP = { src: ["index", "cli", "lab"], assembly: ["host", "index"] };

/** For each file of a tree, the files that it imports, if only for their types. All paths are from the tree's root. */
function importsIn(name) {
  const root = fileURLToPath(new URL(`../${name}`, import.meta.url));
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".ts"));
  const importsOf = (file) =>
    Array.from(readFileSync(join(root, file), "utf8").matchAll(/from "(\.[^"]*?)(\.[jt]s)?"/g), ([, specifier]) => {
      const path = join(dirname(file), specifier);
      return files.includes(join(path, "index.ts")) ? join(path, "index.ts") : `${path}.ts`;
    });
  return new Map(files.map((file) => [file, importsOf(file)]));
}

/** The circles that a depth-first walk closes. There is at least one if the graph has any. */
function circlesIn(imports) {
  const circles = [];
  const finished = new Set();
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    else if (!finished.has(file)) {
      for (const imported of imports.get(file) ?? []) visit(imported, [...path, file]);
      finished.add(file);
    }
  }
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

it.each(Object.keys(LAYERS))("imports in %s/ point down the layers", (name) => {
  const layers = [...LAYERS[name], ...TOP[name]];
  const rankOf = (file) => layers.indexOf(file.split(sep)[0].replace(/\.ts$/, ""));
  const imports = importsIn(name);
  expect([...imports.keys()].filter((file) => file.includes(sep) && rankOf(file) < 0)).toEqual([]);

  const upward = [...imports].flatMap(([file, imported]) =>
    imported.filter((other) => rankOf(other) > rankOf(file)).map((other) => `${file} imports ${other}`),
  );
  expect(upward).toEqual([]);
});

it.each(Object.keys(LAYERS))("no imports in %s/ form a circle", (name) => {
  expect(circlesIn(importsIn(name))).toEqual([]);
});
