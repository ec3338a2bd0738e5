import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, mkdirSync, openSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compress } from "../../src/index.js";
import { CLI, folder, run, save } from "./run.js";

const BYTES = Buffer.from(Array.from({ length: 50_000 }, (_, i) => (i * i) % 251));
const read = (name) => readFileSync(join(folder, name));

test("bytes come back through pipes", () => {
  const { bytes } = run(["compress", "--order", "1"], BYTES);
  expect(bytes.equals(compress(BYTES, { order: 1 }))).toBe(true);
  expect(run(["decompress"], bytes).bytes.equals(BYTES)).toBe(true);
});

test("bytes come back through files", () => {
  run(["compress", save("source", BYTES), "-o", "code"]);
  run(["decompress", "code", "-o", "copy"]);
  expect(read("copy").equals(BYTES)).toBe(true);
});

test("a file is replaced only with --force", () => {
  const args = ["compress", "-o", save("taken", "precious")];
  expect(run(args, BYTES)).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
  expect(read("taken").toString()).toBe("precious");
  expect(run([...args, "--force"], BYTES).status).toBe(0);
  expect(read("taken").equals(compress(BYTES))).toBe(true);
});

test("not even --force replaces what is no plain file", () => {
  mkdirSync(join(folder, "inner"));
  expect(run(["compress", "-o", "inner", "--force"], BYTES)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not a plain file"),
  });
});

test.each([["compress"], ["decompress"], ["evidence", "--model"]])("%s refuses a huge file by its size", (...words) => {
  truncateSync(join(folder, save("huge", "")), 3 * 2 ** 30);
  expect(run([...words, "huge"])).toMatchObject({ status: 2, stderr: expect.stringMatching(/has over \d+ bytes/) });
});

test("a place that does not exist is refused before the input is read", () => {
  const { status, stderr } = run(["decompress", "-o", "nowhere/code"], "no code");
  expect([status, stderr]).toEqual([2, 'error: Cannot write "nowhere/code": no such file or directory.\n']);
});

test("damaged input leaves no output", () => {
  const before = readdirSync(folder);
  expect(run(["decompress", "-o", "never"], compress(BYTES).subarray(0, 1000)).status).toBe(2);
  expect(readdirSync(folder)).toEqual(before);
});

describe.skipIf(process.platform === "win32")("an output's permissions", () => {
  const statusOf = (name) => statSync(join(folder, name));
  const modeOf = (name) => statusOf(name).mode & 0o777;
  function saveWith(mode, name) {
    chmodSync(join(folder, save(name, BYTES)), mode);
    return name;
  }

  test("are those of a private input, there and back", () => {
    run(["compress", saveWith(0o600, "private"), "-o", "private.abz"]);
    run(["decompress", "private.abz", "-o", "private.copy"]);
    expect([modeOf("private.abz"), modeOf("private.copy")]).toEqual([0o600, 0o600]);
  });

  test("are those of a file on standard input", () => {
    const stdio = [openSync(join(folder, saveWith(0o600, "redirected")))];
    spawnSync(process.execPath, [CLI, "compress", "-o", "redirected.abz"], { cwd: folder, stdio });
    expect(modeOf("redirected.abz")).toBe(0o600);
  });

  test.each([
    [0o600, 0o644],
    [0o644, 0o600],
  ])("are no wider than those of the input or of the file that is replaced", (input, replaced) => {
    run(["compress", saveWith(input, "input"), "-o", saveWith(replaced, "replaced"), "--force"]);
    expect(modeOf("replaced")).toBe(0o600);
  });

  // Only the superuser can give a file any group.
  test.skipIf(process.getuid?.() !== 0)("open it to the input's group, and to no other", () => {
    chownSync(join(folder, saveWith(0o640, "shared")), 0, 4321);
    run(["compress", "shared", "-o", "shared.abz"]);
    expect(statusOf("shared.abz").gid).toBe(4321);
  });
});

describe.skipIf(process.platform === "win32")("a write that fails halfway", () => {
  function compressWithLittleRoom(rest) {
    const script = `ulimit -f 4 && exec "$0" "$1" compress ${rest}`;
    const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, CLI], { cwd: folder, input: BYTES });
    return [status, stderr.toString()];
  }

  test("leaves the old file, and no other", () => {
    save("old", "precious");
    const before = readdirSync(folder);
    expect(compressWithLittleRoom("-o old --force")).toEqual([1, 'error: Cannot write "old": file too large.\n']);
    expect([read("old").toString(), readdirSync(folder)]).toEqual(["precious", before]);
  });

  test("is reported where standard output is a file", () => {
    expect(compressWithLittleRoom("> cut")).toEqual([1, expect.stringMatching(/^error: .*too large.*\n$/)]);
  });
});
