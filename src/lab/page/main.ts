// The page's script. It holds the work and wires the parts to it, and leaves all computing and drawing to workers.
import { AsymbayesError, attempt } from "../../errors.js";
import { commandOf } from "../setup/command.js";
import { toLink } from "../setup/link.js";
import { edited, fileOf, setupOf, type Work, withFile } from "../setup/work.js";
import { recall, remember, settle } from "./address.js";
import { startBenchmark, stopBenchmark } from "./benchmark.js";
import { byId } from "./dom.js";
import { checkModel, startEditor } from "./editor.js";
import { copy, offerCommand } from "./exports.js";
import { startFile } from "./file.js";
import { form, showForm, startForm } from "./form.js";
import { presetOf, presetWork, showPicker, startPicker } from "./picker.js";
import { cancel, compareResultWith, run, startResult } from "./result.js";
import { selectTab, startTabs } from "./tabs.js";

const [shared, linkError] = [byId("shared"), byId("link-error")];

let work: Work;

function show(next: Work): void {
  const preset = presetOf(next);
  work = preset ? edited(next, { preset: preset.title }) : next;
  [shared.textContent, linkError.textContent] = ["", ""];
  showForm(work);
  showPicker(work);
  checkModel();
  offerCommand(commandOf(setupOf(work), fileOf(work)?.name));
  compareResultWith(work);
}

function edit(next: Work): void {
  show(next);
  remember(work);
}

function runWork(): void {
  settle();
  selectTab("explore");
  run(work);
}

/** In an entry of its own, so that Back returns to what it replaces. */
function open(next: Work): void {
  settle();
  edit(next);
  runWork();
}

function followAddress(): void {
  const found = attempt(recall, "DATA", "LIMIT");
  const isDamaged = found instanceof AsymbayesError;
  show(found && !isDamaged ? found : presetWork());
  if (isDamaged) linkError.textContent = `${found.message} This is the lab's first example.`;
  runWork();
}

async function share(): Promise<string> {
  const link = new URL(`#${toLink(setupOf(work))}`, location.href).href;
  if (!(await copy(link))) return `Copy this link: ${link}`;
  return fileOf(work) ? "The link is copied. It does not hold your file, so pass that on too." : "The link is copied.";
}

startTabs();
startForm((change) => edit(edited(work, change)));
startPicker(open);
startEditor();
startFile((file) => (file ? open : edit)(withFile(work, file)));
startResult();
startBenchmark(cancel);

byId("share").onclick = async () => {
  shared.textContent = await share().catch(({ message }) => message);
};
form.onsubmit = (event) => {
  event.preventDefault();
  runWork();
  byId("result-title").scrollIntoView({ block: matchMedia("(width < 54rem)").matches ? "start" : "nearest" });
};
addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Escape") for (const stop of [cancel, stopBenchmark]) stop();
  if (key === "Enter" && (ctrlKey || metaKey) && form.contains(target as Node)) form.requestSubmit();
});
addEventListener("popstate", followAddress);
followAddress();
