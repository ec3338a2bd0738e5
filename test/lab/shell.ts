import { spawnSync } from "node:child_process";
import { CLI, folder, withoutRoles } from "../cli/run.js";

/** Runs a line in a POSIX shell that knows the built command line as `npx asymbayes`. */
export function shell(line) {
  const script = `npx() { [ "$1" = asymbayes ] && shift && "$NODE" "$CLI" "$@"; }\n${line}`;
  const env = { ...process.env, NODE: process.execPath, CLI };
  const { stdout, stderr } = spawnSync("sh", ["-c", script], { cwd: folder, env, encoding: "utf8" });
  return { stdout, stderr: withoutRoles(stderr) };
}
