// The page's script. It wires the parts together, and leaves all computing and drawing to workers.
import { AsymbayesError } from "../../errors.js";
import { PRESETS } from "../presets/all.js";
import { FORMS } from "../setup/forms.js";
import { fromLink, toLink } from "../setup/link.js";
import { isSame, type Setup } from "../setup/setup.js";
import { startBenchmark } from "./benchmark.js";
import { byId, element, optionGroups } from "./dom.js";
import { checkModel, startEditor } from "./editor.js";
import { copy } from "./exports.js";
import { heldFile, holdFile, startFile } from "./file.js";
import { form, readForm, startForm, writeForm } from "./form.js";
import { cancel, markOutdated, run, startResult } from "./result.js";
import { selectTab, startTabs } from "./tabs.js";

const OWN = "Write a model, choose an analysis and press Run. Or pick a result of the papers to start from.";

const [picker, shared, linkError] = [byId<HTMLSelectElement>("preset"), byId("shared"), byId("link-error")];

const fileOf = ({ source }: Setup): File | undefined => (source === "csv" ? heldFile() : undefined);

function runForm(): void {
  const setup = readForm();
  run(setup, fileOf(setup));
}

function showLesson(index: number): void {
  picker.value = `${index}`;
  byId("lesson").textContent = PRESETS[index]?.lesson ?? OWN;
}

function open(setup: Setup): void {
  selectTab("explore");
  writeForm(setup);
  showLesson(PRESETS.findIndex((preset) => isSame(preset.setup, setup)));
  checkModel();
  runForm();
}

/** The address holds a link only while that is true of the form. */
function forgetLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  [shared.textContent, linkError.textContent] = ["", ""];
}

function followLink(): void {
  holdFile();
  linkError.textContent = "";
  try {
    open(location.hash ? fromLink(location.hash.slice(1)) : PRESETS[0].setup);
  } catch (error) {
    if (!(error instanceof AsymbayesError)) throw error;
    open(PRESETS[0].setup);
    linkError.textContent = `${error.message} This is the lab's first example.`;
  }
}

async function share(): Promise<string> {
  const setup = readForm();
  history.replaceState(null, "", `#${toLink(setup)}`);
  const said = (await copy(location.href)) ? "The link is copied." : "Copy the link from the address bar.";
  return fileOf(setup) ? `${said} It does not hold your file, so pass that on too.` : said;
}

/** A file is data, so an analysis that takes none gives way to the posterior. */
function useFile(file?: File): void {
  forgetLink();
  const setup = readForm();
  if (!file) markOutdated();
  else open({ ...setup, analysis: FORMS[setup.analysis].takesData ? setup.analysis : "posterior", source: "csv" });
}

startTabs();
startForm();
startEditor();
startFile(useFile);
startResult();
startBenchmark(cancel);

picker.append(
  element("option", { value: "-1", disabled: true }, "Your own settings"),
  ...optionGroups(PRESETS.map(({ group, title }, index) => ({ group, title, value: `${index}` }))),
);
picker.onchange = () => {
  forgetLink();
  open(PRESETS[Number(picker.value)].setup);
};
byId("analysis").onchange = () => showLesson(-1);
byId("share").onclick = async () => {
  shared.textContent = await share().catch(({ message }) => message);
};
form.oninput = () => {
  forgetLink();
  markOutdated();
};
form.onsubmit = (event) => {
  event.preventDefault();
  runForm();
  byId("result-title").scrollIntoView({ block: matchMedia("(width < 54rem)").matches ? "start" : "nearest" });
};
addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Escape") cancel();
  if (key === "Enter" && (ctrlKey || metaKey) && form.contains(target as Node)) form.requestSubmit();
});
addEventListener("hashchange", followLink);
followLink();
