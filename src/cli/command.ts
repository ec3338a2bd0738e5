import { type Command, Option } from "commander";
import type { PlotOptions } from "../plot/index.js";
import type { RowCount } from "../table/options.js";
import type { Table } from "../text/table.js";
import { report } from "./failure.js";
import { type Inputs, readInputs, type Values } from "./input/input.js";
import { withClock } from "./output/clock.js";
import { noPicture, type Plots, picture } from "./output/picture.js";
import { type Format, print } from "./output/print.js";
import { Interruption } from "./simulation.js";

export interface Definition<Given extends Inputs, Result> {
  readonly name: string;
  /** One line, for the list of commands. */
  readonly summary: string;
  /** What follows the command's name in a call that works. The tests run it. */
  readonly example: string;
  /** They are read in this order, and each sees the earlier ones. */
  readonly inputs: Given;
  run(values: Values<Given>): Result | Promise<Result>;
  /** The result for people and for `--csv`. A command without it writes its own output. */
  tabulate?(result: Result, values: Values<Given>): Table | Float64Array;
  /** The picture for `--plot`. */
  readonly plot?: {
    /** What it shows, for the help. */
    readonly subject: string;
    /** Refuses, before any work, the inputs that give no picture. */
    check?(values: Values<Given>): void;
    draw(plots: Plots, result: Result, values: Values<Given>, size: PlotOptions): SVGSVGElement;
  };
  /** Errors that ride in the result, such as a size of a curve that failed. */
  failures?(result: NoInfer<Result>): (readonly [where: string, error: Error])[];
}

async function execute<Given extends Inputs, Result>(
  { inputs, run, tabulate, plot, failures }: Definition<Given, Result>,
  call: Command,
  canvas: ReturnType<typeof picture>,
): Promise<void> {
  const format: Format = call.opts().json ? "json" : call.opts().csv ? "csv" : "text";
  const save = await canvas.read(call, {});
  let rowCount: RowCount | undefined;
  const values = await readInputs(inputs, call, {
    onRows(count) {
      rowCount = count;
    },
  });
  if (save) plot?.check?.(values);
  try {
    const result = await withClock(() => run(values));
    // The picture comes first, so that a closed pipe does not cost it. If it fails, the table is still printed.
    if (plot)
      await save?.((plots, size) => plot.draw(plots, result, values, size)).catch((error) => report(error, "--plot: "));
    if (tabulate) await print(format, result, () => tabulate(result, values), rowCount);
    for (const [where, error] of failures?.(result) ?? []) report(error, `${where}: `);
  } catch (error) {
    if (error instanceof Interruption) await print(format, error.estimates, () => error.table());
    throw error;
  }
}

/** Defines a command. The result adds it to a program. */
export function command<Given extends Inputs, Result>(
  definition: Definition<Given, Result>,
): (program: Command) => void {
  const { name, summary, example, inputs, tabulate, plot } = definition;
  const canvas = plot ? picture(plot.subject) : noPicture;
  return (program) => {
    const call = program.command(name).description(summary);
    for (const input of Object.values(inputs)) input.declare(call);
    if (tabulate) {
      call.addOption(new Option("--json", "print the library's result as JSON").conflicts("csv"));
      call.option("--csv", "print the table as CSV, with every digit");
    }
    canvas.declare(call);
    call
      .addHelpText("after", `\nExample:\n  asymbayes ${name} ${example}`)
      .action(() => execute(definition, call, canvas));
  };
}
