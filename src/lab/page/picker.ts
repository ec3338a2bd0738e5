// The list of presets, and the lesson of the one that the work began as.
import { PRESETS } from "../presets/all.js";
import { isSameWork, type Work, workOf } from "../setup/work.js";
import { byId, element, optionGroups } from "./dom.js";

const OWN = "Write a model, choose an analysis and press Run. Or pick an example to start from.";

const picker = byId<HTMLSelectElement>("preset");
const ownOption = element("option", { value: "", disabled: true }, "Your own settings");

/** The last work that was no preset. The first option goes back to it. */
let own: Work | undefined;

export const presetWork = ({ title, setup } = PRESETS[0]): Work => workOf({ ...setup, preset: title });

/** The preset that the work is, if it is one. */
export const presetOf = (work: Work) => PRESETS.find((preset) => isSameWork(presetWork(preset), work));

export function showPicker(work: Work): void {
  const { analysis, preset } = work.draft;
  const exact = presetOf(work);
  const origin = exact ?? PRESETS.find(({ title, setup }) => title === preset && setup.analysis === analysis);
  if (!exact) {
    own = work;
    [ownOption.disabled, ownOption.text] = [false, origin ? `Edited: ${origin.title}` : "Your own settings"];
  }
  picker.value = exact?.title ?? "";
  byId("lesson").textContent = origin?.lesson ?? OWN;
}

export function startPicker(onPick: (work: Work) => void): void {
  picker.append(ownOption, ...optionGroups(PRESETS.map(({ group, title }) => ({ group, title, value: title }))));
  picker.onchange = () => {
    const preset = PRESETS.find(({ title }) => title === picker.value);
    onPick(preset ? presetWork(preset) : (own as Work));
  };
}
