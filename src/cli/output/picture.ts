// --plot. The pictures and all that they need are loaded only when one is asked for.
import { type Command, Option } from "commander";
import { AsymbayesError } from "../../errors.js";
import { badOption } from "../../options.js";
import { pixels } from "../../plot/draw/options.js";
import type * as plots from "../../plot/index.js";
import { parseNumber } from "../../text/numbers.js";
import { flag, group, type Input } from "../input/input.js";
import { fileAt } from "./destination.js";

export type Plots = typeof plots;

/** Draws a picture, and saves it. */
type Save = (draw: (plots: Plots, size: plots.PlotOptions) => SVGSVGElement) => Promise<void>;

const FLAGS = "--plot <file.svg>";

function readPlace(path: string, name: string): Promise<(bytes: Uint8Array) => Promise<void>> {
  // The ending also keeps a forgotten name from making the data's file the picture's.
  if (!/\.svg$/i.test(path)) throw badOption(name, "the name of a file that ends in .svg", path);
  return fileAt(path, true);
}

const parsePixels = (text: string, name: string): number => pixels(parseNumber(text, name), name);

/** For a command that draws `subject`. A bad place or size is refused before any work. */
export function picture(subject: string): Input<Save | undefined> {
  const inputs = {
    write: flag(FLAGS, `draw ${subject}`, readPlace),
    width: flag("--plot-width <pixels>", "the picture's width (default: 640)", parsePixels),
    height: flag("--plot-height <pixels>", "its height", parsePixels),
  };
  return group(inputs, ({ write, ...size }): Save | undefined => {
    if (!write && Object.keys(size).length > 0) throw new AsymbayesError("OPTION", "A picture's size needs --plot.");
    return (
      write &&
      (async (draw) => {
        const plots = await import("../../plot/node.js");
        await write(Buffer.from(plots.svgText(draw(plots, size))));
      })
    );
  });
}

const draws = ({ options }: Command): boolean => options.some(({ flags, hidden }) => flags === FLAGS && !hidden);

/** For any other command. */
export const noPicture: Input<undefined> = {
  declare: (call) => call.addOption(new Option(FLAGS).hideHelp()),
  read(call) {
    if (call.getOptionValue("plot") === undefined) return undefined;
    const names = call.parent?.commands.filter(draws).map((other) => other.name());
    throw new AsymbayesError("OPTION", `${call.name()} has no picture. These have one: ${names?.join(", ")}.`);
  },
};
