import { type CodingOptions, codeLength, compress, decompress } from "asymbayes";
import type { Case, Run } from "../case.js";
import { prose, short } from "../data.js";

/** Each makes what is timed from the bytes and the options. */
const JOBS: Record<string, (bytes: Uint8Array, options: CodingOptions) => Run> = {
  compress: (bytes, options) => () => compress(bytes, options),
  decompress(bytes, options) {
    const code = compress(bytes, options);
    return () => decompress(code);
  },
  codeLength: (bytes, options) => () => codeLength(bytes, options),
};

const SETTINGS: [bytes: number, options: CodingOptions][] = [
  [1000, { order: 0 }],
  [2e6, { order: 0 }],
  [2e6, { order: 1 }],
  [2e6, { order: 2 }],
  [2e5, { depth: 6 }],
];

export const CODING: Case[] = Object.entries(JOBS).flatMap(([name, job]) =>
  SETTINGS.map(([bytes, options]) => ({
    name: `${name}: ${Object.entries(options)[0].join(" ")}, ${short(bytes)} bytes like prose`,
    bytes,
    prepare: () => ({ run: job(prose(bytes), options) }),
  })),
);
