// Files of data: chosen, dropped, or a long paste. The page never reads one.
import type { FileRef } from "../setup/work.js";
import { byId } from "./dom.js";

/** A text area with more characters than this is slow to lay out, so a longer paste becomes a file. */
const LONGEST_TEXT = 20_000;

const [picker, text] = [byId<HTMLInputElement>("file"), byId<HTMLTextAreaElement>("csv-text")];

/** How to get each file that has been given, by its id. */
const given = new Map<string, () => Blob | Promise<Blob>>();

function keep(name: string, contents: () => Blob | Promise<Blob>): FileRef {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  given.set(id, contents);
  return { id, name };
}

/** A handle, where the browser gives one, reads the file as it is now and not as it was when it was dropped. */
function keepDropped({ files: [file], items }: DataTransfer): FileRef {
  const item: { kind: string; getAsFileSystemHandle?(): Promise<FileSystemFileHandle> } | undefined = Array.from(
    items,
  ).find(({ kind }) => kind === "file");
  const handle = item?.getAsFileSystemHandle?.();
  return keep(file.name, () => handle?.then((each) => each.getFile()).catch(() => file) ?? file);
}

/** A paste has no copy on the disk, so it goes into the tab's storage too, and outlasts a reload. */
function keepPasted(pasted: string): FileRef {
  const file = keep("pasted.csv", () => new Blob([pasted]));
  try {
    sessionStorage.setItem(file.id, pasted);
  } catch {
    // It is too long for the storage, or that is turned off.
  }
  return file;
}

export async function contentsOf({ id, name }: FileRef): Promise<Blob> {
  const contents = given.get(id);
  if (contents) return contents();
  const pasted = sessionStorage.getItem(id);
  if (pasted === null) throw new Error(`A page keeps no file over a reload. Choose ${name} again, or drop it here.`);
  return new Blob([pasted]);
}

/** `onChange` hears of each file that the user gives, and of its removal. */
export function startFile(onChange: (file?: FileRef) => void): void {
  byId("choose").onclick = () => picker.click();
  byId("remove").onclick = () => {
    onChange();
    text.focus();
  };
  picker.onchange = () => {
    const file = picker.files?.[0];
    if (file) onChange(keep(file.name, () => file));
    picker.value = "";
  };
  text.onpaste = (event) => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (text.value.length + pasted.length <= LONGEST_TEXT) return;
    event.preventDefault();
    onChange(keepPasted(text.value.slice(0, text.selectionStart) + pasted + text.value.slice(text.selectionEnd)));
    byId("remove").focus();
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length > 0) onChange(keepDropped(event.dataTransfer));
    });
  }
}
