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
function unpacked(): Uint8Array<ArrayBuffer> {
  const [unpacker, text] = KERNEL_TEXT.split(" ");
  const module = new WebAssembly.Module(Uint8Array.from(atob(unpacker), (character) => character.charCodeAt(0)));
  const { memory, TEXT, KERNEL, unpack } = instantiate<Unpacker>(module);
  new TextEncoder().encodeInto(text, new Uint8Array(memory.buffer, TEXT.value));
  return new Uint8Array(memory.buffer, KERNEL.value, unpack()).slice();
}

let bytes: Uint8Array<ArrayBuffer> | undefined;

/** They are kept, since a limited address space has no room for the unpacker once the kernel runs. */
export function kernelBytes(): Uint8Array<ArrayBuffer> {
  bytes ??= unpacked();
  return bytes;
}
