// One run at a time, and what it shows.
import { proxy } from "comlink";
import { FORMS } from "../setup/forms.js";
import { fileOf, isSameWork, setupOf, type Work } from "../setup/work.js";
import type { ShownPicture } from "../worker/render.js";
import type { News } from "../worker/session.js";
import { byId, element } from "./dom.js";
import { Engine, Stopped } from "./engine.js";
import { offer } from "./exports.js";
import { contentsOf } from "./file.js";
import { showReadingOptions } from "./form.js";
import { showTable } from "./table.js";

const [section, estimate, elapsed] = [byId("result"), byId("estimate"), byId("elapsed")];
const [progress, cancelButton] = [byId<HTMLProgressElement>("progress"), byId<HTMLButtonElement>("cancel")];
const runner = new Engine();

interface Run {
  readonly work: Work;
  readonly start: number;
  /** How it ended, if it has. */
  outcome?: string;
  hasMisses?: boolean;
  /** Whether the form has changed since. */
  isOutdated?: boolean;
  /** Of what is finished, and with the estimate that is under way. */
  picture?: ShownPicture;
  preview?: ShownPicture;
}

/** The run on show. What arrives for an older one is dropped. */
let current: Run | undefined;

const pictureOf = (run?: Run): ShownPicture | undefined => run?.preview ?? run?.picture;
const pictureWidth = (): number => Math.min(800, Math.max(240, progress.clientWidth));
const itemOf = (text: string): HTMLLIElement => element("li", {}, text);

/** As an image, which can run no script. It replaces the last one only when it is ready, so nothing flickers. */
async function showPicture(run: Run): Promise<void> {
  const picture = pictureOf(run);
  offer("svg", run.work.draft.analysis, picture?.svg);
  if (!picture) return byId("picture").replaceChildren();
  const image = element("img", { src: URL.createObjectURL(picture.svg), alt: picture.title });
  await image.decode();
  URL.revokeObjectURL(image.src);
  if (pictureOf(current) === picture) byId("picture").replaceChildren(image);
}

function showStatus({ outcome, isOutdated = false }: Run): void {
  const outdated = outcome ? "The settings have changed. Press Run." : "The settings have changed during this run.";
  const [status, said] = [byId("status"), isOutdated ? outdated : (outcome ?? "Running…")];
  // A screen reader would say it again at each key.
  if (status.textContent !== said) status.textContent = said;
  section.classList.toggle("outdated", isOutdated);
  [section.ariaBusy, cancelButton.disabled] = [`${!outcome}`, Boolean(outcome)];
}

function showStep({ step, fraction }: News): void {
  if (step !== undefined) estimate.textContent = step;
  if (fraction !== undefined) progress.value = fraction;
  else if (step !== undefined) progress.removeAttribute("value");
}

function showError(message = ""): void {
  const namesOption = /\bthe option (decimal|delimiter|header|skip|footer|rowNames|missing)\b/.test(message);
  if (namesOption) showReadingOptions();
  byId("error").textContent = namesOption ? `${message} See “Options for reading”, under the data.` : message;
}

function end(run: Run, outcome: string, error?: string): void {
  Object.assign(run, { outcome, preview: undefined });
  [estimate.textContent, elapsed.textContent] = ["", ""];
  showStatus(run);
  showPicture(run);
  showError(error);
}

function hear(run: Run, news: News): void {
  const { note, table, data, roles = [], picture, preview, error } = news;
  if (note) byId("notes").append(itemOf(note));
  if (table) showTable(byId("table"), table);
  if (news.csv) offer("csv", run.work.draft.analysis, news.csv);
  if (data) {
    showTable(byId("first-rows"), data);
    byId("roles").replaceChildren(...roles.map(itemOf));
    byId("look").hidden = false;
  }
  showStep(news);
  run.hasMisses ||= news.isMiss;
  if (picture || preview) Object.assign(run, { picture: picture ?? run.picture, preview });
  if (news.isLast)
    end(run, error ? "Failed" : run.hasMisses ? "Some of it failed: see under the table" : "Done", error);
  else if (picture || preview) showPicture(run);
}

function clear(run: Run): void {
  const { analysis } = run.work.draft;
  byId("result-title").textContent = FORMS[analysis].title;
  for (const id of ["error", "notes", "table"]) byId(id).replaceChildren();
  for (const id of ["table", "look"]) byId(id).hidden = true;
  offer("csv", analysis);
  showPicture(run);
  showStep({ step: "" });
  showStatus(run);
}

export function cancel(): void {
  if (!current || current.outcome) return;
  runner.stop();
  end(current, "Cancelled");
}

export async function run(work: Work): Promise<void> {
  cancel();
  const own: Run = { work, start: performance.now() };
  current = own;
  clear(own);
  // The news come on a channel of their own, so the end is one of them, and cannot overtake the others.
  const listener = (news: News): void => {
    if (!own.outcome) hear(own, news);
  };
  try {
    const file = fileOf(work);
    const contents = file && (await contentsOf(file));
    if (own.outcome) return;
    await runner.call((service) => service.run(setupOf(work), contents, pictureWidth(), proxy(listener)));
  } catch (error) {
    if (own.outcome || error instanceof Stopped) return;
    // The library foresaw no such failure, so its worker is not to be trusted with another run.
    runner.stop();
    end(own, "Failed", (error as Error).message);
  }
}

/** Shows whether the result belongs to this work. */
export function compareResultWith(work: Work): void {
  if (!current) return;
  current.isOutdated = !isSameWork(current.work, work);
  showStatus(current);
}

export function startResult(): void {
  cancelButton.onclick = cancel;
  setInterval(() => {
    const seconds = current && !current.outcome ? Math.floor((performance.now() - current.start) / 1000) : 0;
    if (seconds > 0) elapsed.textContent = `(${seconds} s)`;
  }, 250);

  let width = pictureWidth();
  let timer: ReturnType<typeof setTimeout> | undefined;
  async function redraw(): Promise<void> {
    if (progress.clientWidth === 0 || width === pictureWidth()) return;
    width = pictureWidth();
    const own = current;
    // A run that is cancelled meanwhile has nothing to redraw.
    const picture = await runner.call((service) => service.resize(width)).catch(() => undefined);
    if (picture && own?.picture && own === current) showPicture(Object.assign(own, { picture }));
  }
  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(redraw, 100);
  }).observe(progress);
}
