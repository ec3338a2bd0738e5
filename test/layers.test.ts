import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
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
    "importance",
    "quadrature",
    "draws",
    "portfolio",
    "simulate",
    "summary",
    "coder",
  ],
};
const TOP = { src: ["index", "cli", "lab"], assembly: ["host", "index"] };

it.each(Object.keys(LAYERS))("imports in %s/ point down the layers", (name) => {
  const root = fileURLToPath(new URL(`../${name}`, import.meta.url));
  const layers = [...LAYERS[name], ...TOP[name]];
  const layerOf = (path) =>
    relative(root, path)
      .split(sep)[0]
      .replace(/\.[jt]s$/, "");
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".ts"));
  const folders = new Set(files.filter((file) => file.includes(sep)).map((file) => file.split(sep)[0]));
  expect([...folders].filter((folder) => !layers.includes(folder))).toEqual([]);

  const upward = files.flatMap((file) => {
    const path = join(root, file);
    return Array.from(readFileSync(path, "utf8").matchAll(/from "(\.[^"]*)"/g), ([, specifier]) => specifier)
      .filter((specifier) => layers.indexOf(layerOf(join(dirname(path), specifier))) > layers.indexOf(layerOf(path)))
      .map((specifier) => `${file} imports ${specifier}`);
  });
  expect(upward).toEqual([]);
});
