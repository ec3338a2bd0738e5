import { type Command, Option } from "commander";
import { AsymbayesError } from "../../errors.js";
import type { Model } from "../../model/model.js";
import type { RowCount } from "../../table/options.js";

/** The values of earlier inputs that a later one may need, and who hears of the rows that one reads. */
interface Earlier {
  readonly sweep?: { readonly values: readonly number[] };
  readonly model?: Model;
  readonly models?: readonly { readonly model: Model }[];
  readonly truth?: unknown;
  readonly onRows?: (count: RowCount) => void;
}

/** One value that a command needs: the flags or arguments that give it, and how to read them. */
export interface Input<Value> {
  declare(call: Command): void;
  read(call: Command, earlier: Earlier): Value | Promise<Value>;
}

export type Inputs = Readonly<Record<string, Input<unknown>>>;
export type Values<Given> = { [Name in keyof Given]: Given[Name] extends Input<infer Value> ? Value : never };

/** Turns a flag's text into its value. `name` is the flag, for messages. */
export type Parse<Value> = (text: string, name: string, earlier: Earlier) => Value | Promise<Value>;

/** Values that are `undefined` are left out, so that the rest can be handed to the library as options. */
export async function readInputs<Given extends Inputs>(
  inputs: Given,
  call: Command,
  earlier: Earlier = {},
): Promise<Values<Given>> {
  const values: Record<string, unknown> = {};
  for (const [name, input] of Object.entries(inputs)) {
    const value = await input.read(call, { ...earlier, ...values });
    if (value !== undefined) values[name] = value;
  }
  return values as Values<Given>;
}

function fromOption<Value>(option: Option, parse: Parse<Value>): Input<Value | undefined> {
  return {
    declare: (call) => call.addOption(option),
    read(call, earlier) {
      const text = call.getOptionValue(option.attributeName());
      return text === undefined ? undefined : parse(text, `--${option.name()}`, earlier);
    },
  };
}

/** Commander would keep the last of two values, and drop the first unsaid. Its own error would show a password. */
function once(option: Option): Option {
  return option.argParser((text: string, earlier: unknown) => {
    if (earlier !== undefined) throw new AsymbayesError("OPTION", `The flag ${option.long} is given twice.`);
    return text;
  });
}

/** For a flag that may be given several times. */
export const append = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function flag<Value>(flags: string, help: string, parse: Parse<Value>): Input<Value | undefined> {
  return fromOption(once(new Option(flags, help)), parse);
}

export function requiredFlag<Value>(flags: string, help: string, parse: Parse<Value>): Input<Value> {
  return fromOption(once(new Option(flags, help)).makeOptionMandatory(), parse) as Input<Value>;
}

export function choice<const Value extends string | number>(
  flags: string,
  help: string,
  choices: readonly Value[],
): Input<Value | undefined> {
  const texts = choices.map(String);
  return fromOption(new Option(flags, help).choices(texts), (text) => choices[texts.indexOf(text)]);
}

/** True with --name, false with --no-name, and `undefined` with neither. */
export function toggle(name: string, helpIfOn: string, helpIfOff: string): Input<boolean | undefined> {
  const option = new Option(`--${name}`, helpIfOn);
  return {
    declare: (call) => call.addOption(option).option(`--no-${name}`, helpIfOff),
    read: (call) => call.getOptionValue(option.attributeName()),
  };
}

/** Several inputs as one. */
export function group<Given extends Inputs, Value>(
  inputs: Given,
  combine: (values: Values<Given>, earlier: Earlier) => Value | Promise<Value>,
): Input<Value> {
  return {
    declare(call) {
      for (const input of Object.values(inputs)) input.declare(call);
    },
    read: async (call, earlier) => combine(await readInputs(inputs, call, earlier), earlier),
  };
}

/** A command's one argument that is no flag. */
export function argument(name: string, help: string): Input<string | undefined> {
  return { declare: (call) => call.argument(name, help), read: (call) => call.args[0] };
}
