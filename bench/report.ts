// How cases are chosen and their times worded, in a terminal and in the lab.
import type { Case } from "./case.js";
import type { Times } from "./measure.js";

export type Row = [name: string, time: string, comparison: string, verdict: string];

export const holding =
  (words: readonly string[]) =>
  ({ name }: { readonly name: string }): boolean =>
    words.every((word) => name.toLowerCase().includes(word.toLowerCase()));

export const figure = (value: number): number => Number(value.toPrecision(3));

function duration(milliseconds: number): string {
  const [unit, size] = Object.entries({ s: 1e3, ms: 1, µs: 1e-3 }).find(([, size]) => milliseconds >= size) ?? [
    "ns",
    1e-6,
  ];
  return `${figure(milliseconds / size)} ${unit}`;
}

export const goal = (text: string, isMet: boolean): string => `${text}: ${isMet ? "met" : "MISSED"}`;

export function rowOf(entry: Case, { own, other }: Times, against = entry.against ?? "a plain loop"): Row {
  const { name, items = 1, bytes, under, speedup } = entry;
  const note = other ? `${figure(other / own)}× the speed of ${against}` : bytes && `${figure(bytes / own / 1e3)} MB/s`;
  const verdict = under
    ? goal(`under ${duration(under)}`, own < under)
    : speedup && goal(`${speedup}×`, (other ?? NaN) / own >= speedup);
  return [name, duration(own / items), note || "", verdict || ""];
}
