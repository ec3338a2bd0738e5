// Leaves out the methods of packages that are never called. A bundler drops unused functions, but no methods.
import { readFileSync } from "node:fs";
import { parseSync, Visitor } from "rolldown/utils";

const declared = readFileSync(new URL("ml-matrix.d.ts", import.meta.url), "utf8").match(/\w+(?=\(|: )/g);
const calledByDecompositions = ["checkMatrix", "isEmpty", "isSquare", "isSymmetric"];

/**
 * Of the members of classes, and of what is assigned to `owner`, only the `kept` stay, and those that they name.
 * The `emptied` functions get the body that is given.
 */
const PACKAGES = [
  {
    files: /ml-matrix.src.(matrix|mathOperations|dc.\w+)\.js$/,
    owner: /^AbstractMatrix\b/,
    kept: [...declared, "klass", ...calledByDecompositions],
    // These serve only matrices that are not symmetric.
    emptied: { orthes: "", hqr2: "" },
  },
  { files: /crc-32.crc32\.js$/, owner: /^CRC32$/, kept: ["buf"], emptied: {} },
];

function trimmed(code, path, { owner, kept, emptied }) {
  const textOf = ({ start, end }) => code.slice(start, end);
  const [members, cuts] = [[], []];
  const member = (node) => members.push([node.key.name, node]);
  new Visitor({
    MethodDefinition: member,
    PropertyDefinition: member,
    ExpressionStatement(node) {
      const { object, property } = node.expression.left ?? {};
      if (object && owner.test(textOf(object))) members.push([property.name, node]);
    },
    FunctionDeclaration: ({ id, body }) =>
      Object.hasOwn(emptied, id.name) && cuts.push([body, `{${emptied[id.name]}}`]),
  }).visit(parseSync(path, code).program);

  const needed = new Set(kept);
  for (const name of needed) {
    const text = members.flatMap(([each, node]) => (each === name ? textOf(node) : [])).join();
    for (const [, used] of text.matchAll(/(?<!Math)\.#?(\w+)/g)) needed.add(used);
  }
  for (const [name, node] of members) if (!needed.has(name)) cuts.push([node, ""]);
  cuts.sort(([a], [b]) => a.start - b.start);

  let [result, at] = ["", 0];
  for (const [{ start, end }, text] of cuts) {
    if (start >= at) [result, at] = [result + code.slice(at, start) + text, end];
  }
  // A private method would need a helper in the syntax that library.js aims at.
  return (result + code.slice(at)).replaceAll("#initData", "initData");
}

export const trim = {
  name: "trim",
  transform: {
    filter: { id: PACKAGES.map(({ files }) => files) },
    handler: (code, path) =>
      trimmed(
        code,
        path,
        PACKAGES.find(({ files }) => files.test(path)),
      ),
  },
};
