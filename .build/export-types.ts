// Declares the kernel's exports as the compiler has resolved them. Its own bindings would not do: they describe
// wrappers that copy each array, where the library passes addresses.
import { Function as KernelFunction, type Program, Type } from "assemblyscript";
import binaryen from "assemblyscript/binaryen";

function nameOf(type: Type): string {
  if (type === Type.void) return "void";
  if (type.isReference || type === Type.usize32) return "Pointer";
  return type.isIntegerValue && type.size === 64 ? "bigint" : "number";
}

/** A boolean is converted on its way in, but comes out as 0 or 1. */
function methodOf(name: string, exported: KernelFunction): string {
  const { parameterTypes, returnType } = exported.signature;
  const parameters = parameterTypes.map(
    (type, k) => `${exported.getParameterName(k)}: ${type === Type.bool ? "boolean" : nameOf(type)}`,
  );
  return `  ${name}(${parameters.join(", ")}): ${nameOf(returnType)};`;
}

function methodsOf(module: binaryen.Module, { instancesByName }: Program): string[] {
  return Array.from({ length: module.getNumExports() }, (_, k) => binaryen.getExportInfo(module.getExportByIndex(k)))
    .map(({ name, value }) => [name, instancesByName.get(value)] as const)
    .flatMap(([name, instance]) => (instance instanceof KernelFunction ? methodOf(name, instance) : []));
}

export class ExportTypes {
  /** A TypeScript module, once the compiler has run. */
  text = "";
  private program!: Program;

  afterInitialize(program: Program): void {
    this.program = program;
  }

  afterCompile(module: binaryen.Module): void {
    const methods = methodsOf(module, this.program).join("\n");
    this.text = `import type { Pointer } from "../pointer.js";\n\nexport interface Exports {\n${methods}\n}\n`;
  }
}
