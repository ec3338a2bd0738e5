// A job in the user's terms, which mean the same to every release.
import type { Input } from "../input/input.js";

export interface Job {
  readonly command: string;
  /** The flags as they were typed, without their dashes. A model is its text, even where it came from a file. */
  readonly options: Readonly<Record<string, string | true | readonly string[]>>;
  readonly arguments: readonly string[];
}

/**
 * These say where to compute and how to show the result. They are not stored, and `redis` may hold a password.
 * Nor is `set`, whose values are in the model's text.
 */
const INCIDENTAL = /^(set|workers|checkpoint|redis|queue|json|csv|show|plot.*)$/;
/** These say how far a run goes. */
const EXTENT = ["replicates", "max-replicates"];

export const job: Input<Job> = {
  declare() {},
  read(call, { model, models }) {
    const given = call.options.map((option) => [option.name(), call.getOptionValue(option.attributeName())]);
    const options = Object.fromEntries(given.filter(([name, value]) => value !== undefined && !INCIDENTAL.test(name)));
    if (options.model) options.model = model?.text ?? models?.map((each) => each.model.text);
    return { command: call.name(), options, arguments: call.args };
  },
};

/** What sets two jobs apart, as the user would name it. */
export function differences(a: Job, b: Job): string[] {
  if (a.command !== b.command) return ["the command"];
  const differ = (x: unknown, y: unknown): boolean => JSON.stringify(x) !== JSON.stringify(y);
  const flags = Object.keys({ ...a.options, ...b.options })
    .filter((name) => !EXTENT.includes(name) && differ(a.options[name], b.options[name]))
    .map((name) => `--${name}`);
  return differ(a.arguments, b.arguments) ? [...flags, "the input file"] : flags;
}

const quoted = (word: string): string => (/^[\w.,=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** For a POSIX shell. */
export function commandLine({ command, options, arguments: rest }: Job): string {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : [value].flat().flatMap((each) => [`--${name}`, each]),
  );
  return ["asymbayes", command, ...flags, ...rest].map(quoted).join(" ");
}
