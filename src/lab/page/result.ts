// One run at a time, and what it shows.
import { proxy } from "comlink";
import { commandOf } from "../setup/command.js";
import { FORMS } from "../setup/forms.js";
import type { Setup } from "../setup/setup.js";
import type { ShownPicture, ShownTable } from "../worker/render.js";
import type { News } from "../worker/session.js";
import { byId, element } from "./dom.js";
import { Engine, Stopped } from "./engine.js";
import { offer, offerCommand } from "./exports.js";
import { rowOf, startTable } from "./table.js";

const [section, status, estimate] = [byId("result"), byId("status"), byId("estimate")];
const [progress, cancelButton] = [byId<HTMLProgressElement>("progress"), byId<HTMLButtonElement>("cancel")];
const runner = new Engine();

/** The run on show, and the newest of its pictures. What arrives for an older one is dropped. */
let current: { readonly name: string; picture?: ShownPicture } | undefined;

const isRunning = (): boolean => section.ariaBusy === "true";
const pictureWidth = (): number => Math.min(800, Math.max(240, progress.clientWidth));

/** As an image, which can run no script. It replaces the last one only when it is ready, so nothing flickers. */
async function showPicture(picture?: ShownPicture): Promise<void> {
  if (!picture || !current) return;
  current.picture = picture;
  offer("svg", current.name, picture.svg);
  const image = element("img", { src: URL.createObjectURL(picture.svg), alt: picture.title });
  await image.decode();
  URL.revokeObjectURL(image.src);
  if (current.picture === picture) byId("picture").replaceChildren(image);
}

function showTable(table: ShownTable, name: string): void {
  const body = startTable(byId("table"), table);
  body.append(...table.rows.map((row) => rowOf(row, table)));
  if (table.caption) body.after(element("caption", {}, table.caption));
  offer("csv", name, table.csv);
}

function hear(news: News, name: string): void {
  for (const text of [news.roles, news.note]) if (text) byId("notes").append(element("li", {}, text));
  if (news.table) showTable(news.table, name);
  if (news.fraction !== undefined) progress.value = news.fraction;
  if (news.estimate) estimate.textContent = news.estimate;
  showPicture(news.picture);
}

function setBusy(isBusy: boolean, said: string): void {
  [section.ariaBusy, cancelButton.disabled] = [`${isBusy}`, !isBusy];
  [status.textContent, estimate.textContent] = [said, ""];
  progress.removeAttribute("value");
}

function clear({ analysis }: Setup): void {
  byId("result-title").textContent = FORMS[analysis].title;
  for (const id of ["error", "picture", "notes", "table"]) byId(id).replaceChildren();
  byId("table").hidden = true;
  for (const kind of ["svg", "csv"] as const) offer(kind, analysis);
}

export function cancel(): void {
  if (!isRunning()) return;
  runner.stop();
  end("Cancelled");
}

export async function run(setup: Setup, file?: File): Promise<void> {
  cancel();
  const own = { name: setup.analysis };
  current = own;
  clear(setup);
  offerCommand(commandOf(setup, file?.name));
  setBusy(true, "Running…");
  // The news come on a channel of their own, so the end is one of them, and cannot overtake the others.
  const listener = (news: News): void => {
    if (current !== own || !isRunning()) return;
    hear(news, own.name);
    if (news.isLast) end(news.error ? "Failed" : "Done", news.error);
  };
  try {
    await runner.call((service) => service.run(setup, file, pictureWidth(), proxy(listener)));
  } catch (error) {
    if (current !== own || error instanceof Stopped) return;
    // The library foresaw no such failure, so its worker is not to be trusted with another run.
    runner.stop();
    end("Failed", (error as Error).message);
  }
}

function end(said: string, error = ""): void {
  setBusy(false, said);
  byId("error").textContent = error;
}

export function markOutdated(): void {
  if (current && !isRunning()) status.textContent = "The settings have changed";
}

export function startResult(): void {
  cancelButton.onclick = cancel;
  let width = pictureWidth();
  let timer: ReturnType<typeof setTimeout> | undefined;
  async function redraw(): Promise<void> {
    if (progress.clientWidth === 0 || width === pictureWidth()) return;
    width = pictureWidth();
    const own = current;
    // A run that is cancelled meanwhile has nothing to redraw.
    const picture = await runner.call((service) => service.resize(width)).catch(() => undefined);
    if (current === own) showPicture(picture);
  }
  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(redraw, 100);
  }).observe(progress);
}
