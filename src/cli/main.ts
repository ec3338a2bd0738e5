#!/usr/bin/env node
import { Command } from "commander";
import * as commands from "./commands/all.js";
import { printable, report, withoutPasswords } from "./failure.js";
import { release } from "./release.js";
import { refuseFlagsAsValues } from "./values.js";

const program = new Command("asymbayes")
  .description(release.description)
  .version(release.version)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(printable(withoutPasswords(text))) })
  .addHelpText("after", "\nEach command shows its options and an example with --help.");

for (const addTo of Object.values(commands)) addTo(program);
for (const call of program.commands) refuseFlagsAsValues(call, process.argv);

// A failed write is reported by the call that made it.
process.stdout.on("error", () => {});
await program.parseAsync().catch(report);
