// How cases are chosen and their times worded, in a terminal and in the lab.

export const holding =
  (words) =>
  ({ name }) =>
    words.every((word) => name.toLowerCase().includes(word.toLowerCase()));

export const figure = (value) => Number(value.toPrecision(3));

function duration(milliseconds) {
  const [unit, size] = Object.entries({ s: 1e3, ms: 1, µs: 1e-3 }).find(([, size]) => milliseconds >= size) ?? [
    "ns",
    1e-6,
  ];
  return `${figure(milliseconds / size)} ${unit}`;
}

export const goal = (text, isMet) => `${text}: ${isMet ? "met" : "MISSED"}`;

/** The name of a case, its time, a comparison and a verdict. */
export function rowOf(entry, { own, other }, against = entry.against ?? "a plain loop") {
  const { name, items = 1, bytes, under, speedup } = entry;
  const note = other ? `${figure(other / own)}× the speed of ${against}` : bytes && `${figure(bytes / own / 1e3)} MB/s`;
  const verdict = under
    ? goal(`under ${duration(under)}`, own < under)
    : speedup && goal(`${speedup}×`, other / own >= speedup);
  return [name, duration(own / items), note ?? "", verdict ?? ""];
}
