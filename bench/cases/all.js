// The cases of the library. They run in Node and in browsers alike.
import { ASYMPTOTICS } from "./asymptotics.js";
import { CODING } from "./coding.js";
import { DISTRIBUTIONS } from "./distributions.js";
import { FUNCTIONS } from "./functions.js";
import { INFERENCE } from "./inference.js";
import { KERNELS } from "./kernels.js";
import { PORTFOLIOS } from "./portfolios.js";
import { TESTING } from "./testing.js";

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {() => { run: Function, beside?: Function, close?: Function }} prepare Makes the data, and what is to be timed on it.
 * @property {string} [against] What `beside` is. By default a plain JavaScript loop that does the same.
 * @property {number} [items] How many terms, draws or replicates one run has. The times shown are for one.
 * @property {number} [bytes] How many bytes one run codes.
 * @property {boolean} [once] Whether a run takes so long that one is enough.
 * @property {number} [under] The goal for a run, in milliseconds.
 * @property {number} [speedup] The goal for the time of `beside` over that of `run`.
 */

/** Every function and every distribution, at a small and a large size. */
export const SURVEY = [...FUNCTIONS, ...DISTRIBUTIONS];

export const LIBRARY = [...KERNELS, ...INFERENCE, ...ASYMPTOTICS, ...CODING, ...TESTING, ...PORTFOLIOS, ...SURVEY];
