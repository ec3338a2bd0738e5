// Moves each vector constant of a finished module into an immutable global. V8 rebuilds a `v128.const` with three
// instructions at every use, but loads a global once, outside the loop. That takes a third off exp and log.
// It must run after the optimiser, which would fold the globals back.
import binaryen from "assemblyscript/binaryen";

const { BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SignExt, SIMD128 } = binaryen.Features;
const FEATURES = BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SignExt | SIMD128;

export function shareConstants(binary: Uint8Array): binaryen.Module {
  const names = new Map<string, string>();
  // A global's own initial value is on the line that declares it, and has to stay a constant.
  const text = binaryen
    .readBinary(binary)
    .emitText()
    .replace(/(?<=^ +)\(v128\.const [^)]*\)/gm, (constant) => {
      if (!names.has(constant)) names.set(constant, `$vector${names.size}`);
      return `(global.get ${names.get(constant)})`;
    });
  const globals = Array.from(names, ([constant, name]) => `(global ${name} v128 ${constant})`);
  const module = binaryen.parseText(`${text.slice(0, text.lastIndexOf(")"))}${globals.join("\n")})`);
  module.setFeatures(FEATURES);
  return module;
}
