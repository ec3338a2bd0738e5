// The buttons that hand a result on.
import { byId, element } from "./dom.js";

/** Makes a button save this file. Without one the button is off. */
export function offer(kind: "svg" | "csv", name: string, file?: Blob): void {
  const button = byId<HTMLButtonElement>(`save-${kind}`);
  button.disabled = !file;
  button.onclick = () => {
    const href = URL.createObjectURL(file as Blob);
    element("a", { href, download: `${name}.${kind}` }).click();
    URL.revokeObjectURL(href);
  };
}

/** Whether it worked. A page that is served over plain HTTP has no clipboard. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function offerCommand(command: string): void {
  const [line, button, said] = [byId("command"), byId("copy-command"), byId("copied")];
  [line.textContent, said.textContent] = [command, ""];
  button.onclick = async () => {
    getSelection()?.selectAllChildren(line);
    said.textContent = (await copy(command)) ? "Copied." : "It is selected below, for you to copy.";
  };
}
