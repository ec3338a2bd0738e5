#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import * as commands from "./commands/all.js";
import { report } from "./failure.js";

const { version, description } = createRequire(import.meta.url)("asymbayes/package.json");

const program = new Command("asymbayes")
  .description(description)
  .version(version)
  .exitOverride()
  .addHelpText("after", "\nEach command shows its options and an example with --help.");

for (const addTo of Object.values(commands)) addTo(program);

// A failed write is reported by the call that made it.
process.stdout.on("error", () => {});
await program.parseAsync().catch(report);
