import { KERNEL_TEXT } from "./generated/binary.js";
import { instantiate } from "./instantiate.js";

/** What assembly/unpack.ts exports. */
interface Unpacker {
  readonly memory: WebAssembly.Memory;
  readonly TEXT: WebAssembly.Global;
  readonly KERNEL: WebAssembly.Global;
  unpack(): number;
}

/** The kernel travels compressed, behind the base64 of a small module that unpacks it. */
export function kernelBytes(): Uint8Array<ArrayBuffer> {
  const [unpacker, text] = KERNEL_TEXT.split(" ");
  const module = new WebAssembly.Module(Uint8Array.from(atob(unpacker), (character) => character.charCodeAt(0)));
  const { memory, TEXT, KERNEL, unpack } = instantiate<Unpacker>(module);
  new TextEncoder().encodeInto(text, new Uint8Array(memory.buffer, TEXT.value));
  return new Uint8Array(memory.buffer, KERNEL.value, unpack());
}
