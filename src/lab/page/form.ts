// The form. It shows the work and reports edits, and keeps nothing of its own.
import { FIELDS, type Field, type FieldName, SOURCES } from "../setup/fields.js";
import { FORMS } from "../setup/forms.js";
import type { Setup } from "../setup/setup.js";
import type { Work } from "../setup/work.js";
import { byId, element, optionGroups } from "./dom.js";

export const form = byId<HTMLFormElement>("setup");

function labelOf(name: string, { label, hint, wide, models, choices }: Field): HTMLLabelElement {
  const control = element(models ? "textarea" : "input", { name, placeholder: hint });
  if (choices) {
    const options = Object.keys(choices).map((value) => element("option", { value }));
    form.append(element("datalist", { id: `${name}-choices` }, ...options));
    control.setAttribute("list", `${name}-choices`);
  }
  return element("label", { className: wide ? "wide" : "" }, label, control);
}

/** Those that the analysis does not use are out of the page. */
const labels = Object.fromEntries(Object.entries<Field>(FIELDS).map(([name, field]) => [name, labelOf(name, field)]));

function place(id: string, names: readonly FieldName[]): void {
  const [group, wanted] = [byId(id), names.map((name) => labels[name])];
  group.hidden = names.length === 0;
  // A field that is moved loses the focus.
  const isInPlace = group.children.length === wanted.length && wanted.every((label, k) => group.children[k] === label);
  if (!isInPlace) group.replaceChildren(...wanted);
}

export function showReadingOptions(): void {
  byId<HTMLDetailsElement>("reading-options").open = true;
}

export function showForm({ draft, file }: Work): void {
  const { analysis, source = "draw" } = draft;
  place("fields", FORMS[analysis].fields);
  place("from-draw", source === "csv" ? [] : SOURCES[source]);
  byId("data").hidden = !FORMS[analysis].takesData;
  byId("from-csv").hidden = source !== "csv";
  byId("file-name").textContent = file?.name ?? "or drop one on the page";
  [byId("remove").hidden, byId("csv-text").hidden] = [!file, Boolean(file)];
  if (SOURCES.csv.some((name) => draft[name])) showReadingOptions();
  for (const name of ["analysis", "model", "source", "csv", ...Object.keys(FIELDS)]) {
    const control = form.elements.namedItem(name) as { value: string } | null;
    const text = draft[name as keyof Setup] ?? "";
    // Setting it anyway would move the caret.
    if (control && control.value !== text) control.value = text;
  }
}

export function startForm(onEdit: (change: Partial<Setup>) => void): void {
  const analyses = Object.entries(FORMS).map(([value, { title, takesData }]) => {
    return { group: takesData ? "On data" : "Before any data", value, title };
  });
  byId("analysis").append(...optionGroups(analyses));
  place("reading", SOURCES.csv);
  form.oninput = ({ target }) => {
    const { name, value } = target as HTMLInputElement;
    if (name) onEdit({ [name]: value });
  };
}
