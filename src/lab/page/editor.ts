// The model's text, checked on a worker as it is typed.
import type { Position } from "../../errors.js";
import { byId, element } from "./dom.js";
import { Engine } from "./engine.js";

/** Milliseconds without a key after which the model is checked. */
const REST = 250;

const [input, underlay, verdict] = [byId<HTMLTextAreaElement>("model"), byId("underlay"), byId("verdict")];
const checker = new Engine();
let checked: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function mark(text: string, { offset }: Position): void {
  const [word] = /^(?:[\w.]+|.)/u.exec(text.slice(offset)) ?? [""];
  underlay.replaceChildren(
    text.slice(0, offset),
    element("mark", {}, word || " "),
    `${text.slice(offset + word.length)}\n`,
  );
  underlay.scrollTop = input.scrollTop;
}

async function check(text: string): Promise<void> {
  const { message, isError, position } = await checker.call((service) => service.check(text));
  if (text !== input.value) return;
  verdict.textContent = message;
  input.ariaInvalid = `${isError}`;
  verdict.classList.toggle("marked", isError || position !== undefined);
  if (position) mark(text, position);
}

export function checkModel(): void {
  if (checked === input.value) return;
  checked = input.value;
  underlay.replaceChildren();
  clearTimeout(timer);
  timer = setTimeout(check, REST, checked);
}

export async function startEditor(): Promise<void> {
  input.addEventListener("scroll", () => {
    underlay.scrollTop = input.scrollTop;
  });
  const calls = await checker.call((service) => service.distributions());
  byId("distributions").append(...calls.map((call) => element("span", {}, call)));
}
