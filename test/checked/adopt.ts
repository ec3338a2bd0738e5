import { inject } from "vitest";
import { init } from "../../src/threads/init.js";

init({ module: new WebAssembly.Module(Buffer.from(inject("kernel"), "base64")) });
