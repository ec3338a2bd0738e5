// The file of data: chosen, dropped, or a long paste. The page never reads it.
import { byId } from "./dom.js";

/** A text area with more characters than this is slow to lay out, so a longer paste becomes a file. */
const LONGEST_TEXT = 20_000;

const [picker, text] = [byId<HTMLInputElement>("file"), byId<HTMLTextAreaElement>("csv-text")];
let held: File | undefined;

export const heldFile = (): File | undefined => held;

export function holdFile(file?: File): void {
  held = file;
  byId("file-name").textContent = file?.name ?? "or drop one on the page";
  byId("remove").hidden = !file;
  text.hidden = Boolean(file);
  if (file) text.value = "";
}

/** `onChange` hears of each file that the user gives, and of its removal. */
export function startFile(onChange: (file?: File) => void): void {
  const take = (file?: File): void => {
    holdFile(file);
    onChange(file);
  };
  byId("choose").onclick = () => picker.click();
  byId("remove").onclick = () => {
    take();
    text.focus();
  };
  picker.onchange = () => {
    if (picker.files?.length) take(picker.files[0]);
    picker.value = "";
  };
  text.onpaste = (event) => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (text.value.length + pasted.length <= LONGEST_TEXT) return;
    event.preventDefault();
    const [before, after] = [text.value.slice(0, text.selectionStart), text.value.slice(text.selectionEnd)];
    take(new File([before, pasted, after], "pasted.csv"));
    byId("remove").focus();
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
}
