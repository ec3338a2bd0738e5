import { compile } from "../../.build/compile.js";

export async function setup(project) {
  const { binary } = await compile("assembly/index.ts", "checked");
  project.provide("kernel", Buffer.from(binary).toString("base64"));
}
