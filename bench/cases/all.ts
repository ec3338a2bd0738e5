// The cases of the library. They run in Node and in browsers alike.

import type { Case } from "../case.js";
import { ASYMPTOTICS } from "./asymptotics.js";
import { CODING } from "./coding.js";
import { DISTRIBUTIONS } from "./distributions.js";
import { FUNCTIONS } from "./functions.js";
import { INFERENCE } from "./inference.js";
import { KERNELS } from "./kernels.js";
import { PORTFOLIOS } from "./portfolios.js";
import { TESTING } from "./testing.js";

/** Every function and every distribution, at a small and a large size. */
export const SURVEY: Case[] = [...FUNCTIONS, ...DISTRIBUTIONS];

export const LIBRARY: Case[] = [
  ...KERNELS,
  ...INFERENCE,
  ...ASYMPTOTICS,
  ...CODING,
  ...TESTING,
  ...PORTFOLIOS,
  ...SURVEY,
];
