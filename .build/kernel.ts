// Compiles the kernel. It is also embedded as text, so that no bundler has to find a .wasm file.
import "./records.js";
import { compile } from "./compile.js";
import { moduleOf, writeGenerated } from "./generated.js";

const { binary, types, stamp } = await compile("assembly/index.ts", "release");
writeGenerated("kernel.wasm", binary);
writeGenerated("exports.ts", types);
writeGenerated("stamp.ts", moduleOf("STAMP", stamp));
writeGenerated("binary.ts", moduleOf("KERNEL_BASE64", Buffer.from(binary).toString("base64")));
