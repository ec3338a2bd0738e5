// An output is open to nobody that its input, or the file that it replaces, was closed to.
import { fchmodSync, fchownSync, fstatSync, type Stats, statSync } from "node:fs";
import type { Input } from "../input/input.js";

const GROUP = 0o070;

/** The status of the command's input, if that is a plain file. Its reader reports one that cannot be read. */
export const inputStatus: Input<Stats | undefined> = {
  declare() {},
  read({ args: [path = "-"] }) {
    try {
      const status = path === "-" ? fstatSync(0) : statSync(path);
      return status.isFile() ? status : undefined;
    } catch {
      return undefined;
    }
  },
};

export const modeWithin = (models: readonly Stats[]): number =>
  models.length === 0 ? 0o666 : models.reduce((mode, model) => mode & model.mode, 0o777);

/** Gives a new file the group of its models. Where it cannot have that one, its own gets no more than all others. */
export function matchGroup(file: number, models: readonly Stats[]): void {
  const { gid, mode } = fstatSync(file);
  const beyondOthers = mode & GROUP & ~(mode << 3);
  if (beyondOthers === 0 || models.every((model) => model.gid === gid)) return;
  try {
    fchownSync(file, -1, models[0].gid);
    if (models.every((model) => model.gid === models[0].gid)) return;
  } catch {}
  fchmodSync(file, mode & 0o777 & ~beyondOthers);
}
