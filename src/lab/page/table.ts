import type { ShownTable } from "../worker/render.js";
import { element } from "./dom.js";

type Columns = Pick<ShownTable, "titles" | "numeric">;

export function rowOf(cells: readonly string[], { numeric }: Columns, tag: "td" | "th" = "td"): HTMLTableRowElement {
  return element("tr", {}, ...cells.map((text, k) => element(tag, { className: numeric[k] ? "number" : "" }, text)));
}

/** Puts an empty table in a place, and gives its body. */
export function startTable(place: HTMLElement, columns: Columns): HTMLTableSectionElement {
  const body = element("tbody");
  const table = element("table", {}, element("thead", {}, rowOf(columns.titles, columns, "th")), body);
  place.replaceChildren(element("div", { className: "scroll" }, table));
  place.hidden = false;
  return body;
}

export function showTable(place: HTMLElement, table: ShownTable): void {
  startTable(place, table).append(...table.rows.map((row) => rowOf(row, table)));
  if (table.caption) place.append(element("p", { className: "caption aside" }, table.caption));
}
