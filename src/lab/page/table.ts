import type { ShownTable } from "../worker/render.js";
import { element } from "./dom.js";

type Columns = Pick<ShownTable, "titles" | "numeric">;

export function rowOf(cells: readonly string[], { numeric }: Columns, tag: "td" | "th" = "td"): HTMLTableRowElement {
  return element("tr", {}, ...cells.map((text, k) => element(tag, { className: numeric[k] ? "number" : "" }, text)));
}

/** Puts an empty table in a place, and gives its body. */
export function startTable(place: HTMLElement, columns: Columns): HTMLTableSectionElement {
  const body = element("tbody");
  place.replaceChildren(element("table", {}, element("thead", {}, rowOf(columns.titles, columns, "th")), body));
  place.hidden = false;
  return body;
}
