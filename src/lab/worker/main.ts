// The script of each of the page's workers.
import { expose } from "comlink";
import { check, distributions } from "./notation.js";
import { Session } from "./session.js";

const session = new Session();

/** Its cases compile their models as they load, so it waits until it is asked for. */
const suite = () => import("./suite.js");

const service = {
  check,
  distributions,
  run: session.run.bind(session),
  resize: session.resize.bind(session),
  cases: async (words: string, onlyGoals: boolean) => (await suite()).cases(words, onlyGoals),
  time: async (name: string) => (await suite()).time(name),
};

export type Service = typeof service;

expose(service);
