#!/usr/bin/env node
import { Command } from "commander";
import { COMMANDS } from "./commands/all.js";
import { printable, report, withoutPasswords } from "./failure.js";
import { MANUAL, release } from "./release.js";
import { refuseFlagsAsValues } from "./values.js";

const program = new Command("asymbayes")
  .description(release.description)
  .version(release.version)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(printable(withoutPasswords(text))) })
  .addHelpText("after", `\nEach command shows its options and an example with --help.\nThe manual starts at ${MANUAL}`);

for (const [question, commands] of Object.entries(COMMANDS)) {
  program.commandsGroup(question);
  for (const addTo of commands) addTo(program);
}
program.commandsGroup("Help:").helpCommand(true);
for (const call of program.commands) refuseFlagsAsValues(call, process.argv);

// A failed write is reported by the call that made it.
process.stdout.on("error", () => {});
await program.parseAsync().catch(report);
