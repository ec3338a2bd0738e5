// The script of the page that chromium.ts opens.
import { SURVEY } from "../cases/all.js";
import { type Times, timesOf } from "../measure.js";

declare global {
  var timeCase: (index: number) => Promise<Times>;
}

globalThis.timeCase = (index) => timesOf(SURVEY[index], true);
