// The benchmark tab.
import { byId } from "./dom.js";
import { Engine, Stopped } from "./engine.js";
import { rowOf, startTable } from "./table.js";

const COLUMNS = { titles: ["case", "time", "comparison", "goal"], numeric: [false, true, false, false] };

const [status, progress] = [byId("suite-status"), byId<HTMLProgressElement>("suite-progress")];
const stopButton = byId<HTMLButtonElement>("stop");
const timer = new Engine();

async function timeAll(): Promise<string> {
  const [words, onlyGoals] = [
    byId<HTMLInputElement>("words").value,
    byId<HTMLSelectElement>("which").value === "goals",
  ];
  const names = await timer.call((service) => service.cases(words, onlyGoals));
  const body = startTable(byId("times"), COLUMNS);
  for (const [index, name] of names.entries()) {
    [status.textContent, progress.value] = [`Case ${index + 1} of ${names.length}`, index / names.length];
    body.append(rowOf(await timer.call((service) => service.time(name)), COLUMNS));
  }
  progress.value = 1;
  return names.length > 0 ? "Done" : "No case has such a name.";
}

export const stopBenchmark = (): void => timer.stop();

/** `onStart` is to end any other work, which would spoil the times. */
export function startBenchmark(onStart: () => void): void {
  stopButton.onclick = stopBenchmark;
  byId("suite").onsubmit = async (event) => {
    event.preventDefault();
    if (!stopButton.disabled) return;
    onStart();
    [stopButton.disabled, status.textContent] = [false, "Starting…"];
    status.textContent = await timeAll().catch((error) => (error instanceof Stopped ? "Stopped" : error.message));
    stopButton.disabled = true;
    timer.stop();
  };
}
