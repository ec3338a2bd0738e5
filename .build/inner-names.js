// Finds the names of properties that nothing outside the library's core can see, so that they may be shortened.
// A name qualifies if a type of ours declares it, and there is no sign of its being used from outside or as text.
// test/inner-names.test.js has the compiler confirm that none is in a public type.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseSync, Visitor } from "rolldown/utils";

const wordsOf = (text) => text.match(/[\w$]+/g) ?? [];

/** Keys of the records that the language and the platform give or take, which no prototype lists. */
const RECORD_KEYS = wordsOf("cause configurable data done enumerable groups index input instance next once writable");

function builtInNames() {
  const globals = Object.values(Object.getOwnPropertyDescriptors(globalThis)).map(({ value }) => value);
  const lazy = [AbortController, AbortSignal, Performance, TextEncoder, WebAssembly.Instance, WebAssembly.Memory];
  const owners = [...globals, ...lazy, Object.getPrototypeOf(Uint8Array)].flatMap((each) => [each, each?.prototype]);
  return [...owners.flatMap((owner) => Object.getOwnPropertyNames(owner ?? {})), ...RECORD_KEYS];
}

/** A source file's members, the words in each of its types and signatures, and where its other names come from. */
function survey(path) {
  const code = readFileSync(path, "utf8");
  const [members, words, origins, listed] = [[], new Map(), [], []];
  const member = ({ key }) => members.push(key.name);
  const declaration = ({ id, start, end }) => {
    const text = code.slice(start, end).replace(/\/\*[\s\S]*?\*\//g, "");
    words.set(id.name, [...(words.get(id.name) ?? []), ...wordsOf(text)]);
  };
  const origin = ({ source, specifiers = [] }) => {
    if (!source?.value.startsWith(".")) return;
    const file = resolve(dirname(path), source.value.replace(/\.js$/, ".ts"));
    origins.push(...specifiers.map(({ local, imported = local }) => [local.name, file, imported.name]));
    if (specifiers.length === 0) origins.push(["*", file]);
  };
  new Visitor({
    TSPropertySignature: member,
    TSMethodSignature: member,
    PropertyDefinition: member,
    MethodDefinition: member,
    TSInterfaceDeclaration: declaration,
    TSTypeAliasDeclaration: declaration,
    TSDeclareFunction: declaration,
    ClassDeclaration: declaration,
    FunctionDeclaration: (node) => declaration({ ...node, end: node.body?.start ?? node.end }),
    // A type may be made of the keys of a constant.
    VariableDeclarator: (node) => code.includes(`typeof ${node.id.name}`) && declaration(node),
    ImportDeclaration: origin,
    ExportNamedDeclaration: origin,
    ExportAllDeclaration: origin,
    // A distribution's messages list its parameters by their keys.
    Property: ({ key, value }) =>
      key.name === "parameters" && listed.push(...(value.properties ?? []).map((each) => each.key?.name)),
  }).visit(parseSync(path, code).program);
  return { members, words, origins, listed };
}

/** The words in the signatures of what these files export, and in all the types that they lead to. */
function publicWords(files, roots) {
  const [found, visited] = [new Set(), new Set()];
  function visit(path, name) {
    if (visited.has(path + name)) return;
    visited.add(path + name);
    found.add(name);
    const { words, origins } = files(path);
    const names = name === "*" ? [...words.keys(), ...origins.map(([local]) => local)] : (words.get(name) ?? []);
    for (const word of names) /^[A-Z]/.test(word) || name === "*" ? visit(path, word) : found.add(word);
    for (const [local, file, original = "*"] of origins) if (local === name) visit(file, original);
  }
  for (const root of roots) visit(resolve(root), "*");
  return found;
}

/** A string of one word may be a key, and a pattern's groups become keys. */
function spelledIn(code) {
  const words = [];
  new Visitor({
    Literal: ({ regex, value }) => (regex || !/\s/.test(value)) && words.push(...wordsOf(`${regex?.pattern ?? value}`)),
  }).visit(parseSync("core.js", code).program);
  return words;
}

/** `paths` are the core's modules, `code` is its text, and `outside` that of the other entry points, which reach into it. */
export function innerNames(paths, code, outside) {
  const surveys = new Map();
  const files = (path) => surveys.get(path) ?? surveys.set(path, survey(path)).get(path);
  const own = paths.filter((path) => path.startsWith(resolve("src"))).map(files);
  const kernel = new WebAssembly.Module(readFileSync("src/kernel/generated/kernel.wasm"));
  const seen = new Set([
    ...builtInNames(),
    ...publicWords(files, ["src/index.ts", "src/background/calls.ts", "src/background/simulations.ts"]),
    ...own.flatMap(({ listed }) => listed),
    ...spelledIn(code),
    ...wordsOf(readFileSync("src/threads/platform.ts", "utf8") + readFileSync("src/kernel/bytes.ts", "utf8")),
    ...wordsOf(outside.match(/[.{,]\s*[\w$]+/g).join()),
    ...WebAssembly.Module.exports(kernel).map(({ name }) => name),
  ]);
  return [...new Set(own.flatMap(({ members }) => members))].filter((name) => name && !seen.has(name));
}
