// Derives the code that writes and reads the kernel's records from their declarations in src/kernel/jobs.ts and
// src/kernel/results.ts. Both ends follow the same list of fields, so they cannot disagree on the order.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

interface Declaration {
  readonly name: string;
  readonly fields: readonly { readonly name: string; readonly type: string }[];
}

/** How a value crosses the boundary: its type in AssemblyScript, and the code that writes and reads it. */
interface Codec {
  readonly type: string;
  write(value: string): string;
  readonly read: string;
}

/** The interfaces of a file. The type of an optional field ends in `?`. */
function declarationsIn(path: string): Declaration[] {
  const source = readFileSync(path, "utf8").replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
  return Array.from(source.matchAll(/export interface (\w+) \{([^}]*)\}/g), ([, name, body]) => ({
    name,
    fields: body
      .split(";")
      .map((text) => text.trim())
      .filter((text) => text !== "")
      .map((text) => {
        const [, field, optional, type] = text.match(/^readonly (\w+)(\??): (?:readonly )?([\w<>[\]]+)$/) ?? [];
        if (!field) throw new Error(`${path}: "${text}" in ${name} is not of the form "readonly name: Type".`);
        return { name: field, type: type.replace(/<\w+>/, "") + optional };
      }),
  }));
}

const method = (type: string, writer: string, read: string): Codec => ({
  type,
  write: (value) => `tape.${writer}(${value})`,
  read,
});

/** A job is written in TypeScript and read in AssemblyScript. */
function jobCodec(type: string): Codec {
  if (type === "number") return method("f64", "number", "tape.double()");
  if (type === "Integer") return method("i32", "number", "tape.integer()");
  if (type === "boolean") return method("bool", "number", "tape.flag()");
  if (type === "Doubles") return method("Doubles", "numbers", "tape.doubles()");
  if (type === "Integers") return method("Integers", "numbers", "tape.integers()");
  if (type.endsWith("?")) {
    const item = jobCodec(type.slice(0, -1));
    return {
      type: `${item.type} | null`,
      write: (value) => `tape.optional(${value}, (item) => ${item.write("item")})`,
      read: `tape.flag() ? ${item.read} : null`,
    };
  }
  if (type.endsWith("[]")) {
    const item = jobCodec(type.slice(0, -2));
    return {
      type: `StaticArray<${item.type}>`,
      write: (value) => `tape.list(${value}, (item) => ${item.write("item")})`,
      read: `tape.list<${item.type}>((tape: Tape): ${item.type} => ${item.read})`,
    };
  }
  return { type, write: (value) => `write${type}(tape, ${value})`, read: `${type}.read(tape)` };
}

/** A result is written in AssemblyScript and read in TypeScript. */
function resultCodec(type: string): Codec {
  if (type === "number") return method("f64", "number", "tape.number()");
  if (type === "Integer") return method("i32", "number", "tape.number()");
  if (type === "boolean") return method("bool", "flag", "tape.number() !== 0");
  if (type === "Float64Array") return method("Slice", "numbers", "tape.numbers()");
  if (type.endsWith("[]")) {
    const item = resultCodec(type.slice(0, -2));
    const writeItem = `(tape: ResultTape, item: ${item.type}): void => ${item.write("item")}`;
    return {
      type: `${item.type}[]`,
      write: (value) => `tape.list<${item.type}>(${value}, ${writeItem})`,
      read: `tape.list(() => ${item.read})`,
    };
  }
  return { type, write: (value) => `${value}.write(tape)`, read: `read${type}(tape)` };
}

/** A line for each field of a record. */
function lines(
  { fields }: Declaration,
  codecOf: (type: string) => Codec,
  line: (name: string, codec: Codec) => string,
) {
  return fields.map(({ name, type }) => line(name, codecOf(type))).join("\n");
}

/** AssemblyScript wants to be told that a reference will be set. It then checks so when the field is read. */
const declared = (name: string, type: string): string =>
  `${name}${/^(f64|i32|bool)$|null$/.test(type) ? "" : "!"}: ${type};`;

const jobWriter = (record: Declaration): string => `
export function write${record.name}(tape: TapeWriter, record: Jobs.${record.name}): void {
${lines(record, jobCodec, (name, { write }) => `  ${write(`record.${name}`)};`)}
}`;

const jobReader = (record: Declaration): string => `
export class ${record.name} {
${lines(record, jobCodec, (name, { type }) => `  ${declared(name, type)}`)}

  static read(tape: Tape): ${record.name} {
    const record = new ${record.name}();
${lines(record, jobCodec, (name, { read }) => `    record.${name} = ${read};`)}
    return record;
  }
}`;

const resultWriter = (record: Declaration): string => `
export class ${record.name} {
${lines(record, resultCodec, (name, { type }) => `  ${declared(name, type)}`)}

  write(tape: ResultTape): void {
${lines(record, resultCodec, (name, { write }) => `    ${write(`this.${name}`)};`)}
  }
}`;

const resultReader = (record: Declaration): string => `
export function read${record.name}(tape: TapeReader): Results.${record.name} {
  return {
${lines(record, resultCodec, (name, { read }) => `    ${name}: ${read},`)}
  };
}`;

function generate(name: string, folder: string, imports: string[], codeOf: (record: Declaration) => string): void {
  const source = `src/kernel/${name}`;
  const header = `// Derived from ${source} by .build/records.ts. Do not edit.`;
  mkdirSync(`${folder}/generated`, { recursive: true });
  writeFileSync(
    `${folder}/generated/${name}`,
    [header, ...imports, ...declarationsIn(source).map(codeOf), ""].join("\n"),
  );
}

const jobTypes = ['import type * as Jobs from "../jobs.js";', 'import type { TapeWriter } from "../tape.js";'];
const resultTypes = ['import type * as Results from "../results.js";', 'import type { TapeReader } from "../tape.js";'];
const tapeAndLists = ['import { Doubles, Integers } from "../arrays";', 'import { Tape } from "../tape";'];

generate("jobs.ts", "src/kernel", jobTypes, jobWriter);
generate("jobs.ts", "assembly", tapeAndLists, jobReader);
generate("results.ts", "assembly", ['import { ResultTape, Slice } from "../tape";'], resultWriter);
generate("results.ts", "src/kernel", resultTypes, resultReader);
