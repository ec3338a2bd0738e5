// Debian's Chromium, or the one that CHROMIUM names, on pages served from a folder on loopback.
import { spawnSync } from "node:child_process";
import type { AddressInfo } from "node:net";
import { chromium } from "playwright-core";
import { preview } from "vite";

export const chromiumPath = () =>
  process.env.CHROMIUM ?? spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout?.trim();

export function launch() {
  const executablePath = chromiumPath();
  if (!executablePath) throw new Error("Put chromium on the PATH, or name its executable in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Gives the folder's address, and the function that ends the server. */
export async function serve(folder: string) {
  const server = await preview({
    configFile: false,
    logLevel: "silent",
    appType: "mpa",
    root: folder,
    build: { outDir: "." },
    preview: { host: "127.0.0.1", port: 0 },
  });
  const { port } = server.httpServer.address() as AddressInfo;
  return { address: `http://127.0.0.1:${port}`, close: () => server.close() };
}
