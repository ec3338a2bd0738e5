import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { model, redundancy } from "asymbayes";
import { chromiumPath, launch, serve } from "../../test/integration/browser.js";
import { CAUCHY, STANDARD } from "../data.js";

const job = (replicates, workers) => ({ truth: STANDARD, n: 1e4, replicates, workers });
const simulate = (options) => async () => redundancy(model(CAUCHY), options);

/** About two seconds of one core. */
const LONG = 65_536;

const FIRST_EVIDENCE = `import { evidence, model } from "asymbayes"; evidence(model("${CAUCHY}"), [0.3, -1.2, 4, 0.8]);`;
const node = (script) => () => execFileSync(process.execPath, ["--input-type=module", "-e", script]);

const CHROMIUM = {
  name: `Chromium: ${LONG} replicates`,
  against: "Node",
  speedup: 0.77,
  async prepare() {
    const [browser, server] = [await launch(), await serve(fileURLToPath(new URL("../../dist", import.meta.url)))];
    const tab = await browser.newPage();
    await tab.goto(`${server.address}/NOTICES.txt`);
    const inPage = async ([text, options]) => {
      const { model, redundancy } = await import("/index.js");
      await redundancy(model(text), options);
    };
    return {
      run: async () => tab.evaluate(inPage, [CAUCHY, job(LONG, 1)]),
      beside: simulate(job(LONG, 1)),
      close: () => Promise.all([browser.close(), server.close()]),
    };
  },
};

export const PLATFORMS = [
  ...(chromiumPath() ? [CHROMIUM] : []),
  {
    name: `threads: ${LONG} replicates on two workers`,
    against: "one",
    speedup: 1.8,
    prepare: () => ({ run: simulate(job(LONG, 2)), beside: simulate(job(LONG, 1)) }),
  },
  {
    name: "threads: 256 replicates, with the default workers",
    against: "one",
    prepare: () => ({ run: simulate(job(256)), beside: simulate(job(256, 1)) }),
  },
  {
    name: "a fresh Node process, to its first evidence",
    against: "one that does nothing",
    under: 120,
    prepare: () => ({ run: node(FIRST_EVIDENCE), beside: node("") }),
  },
];
