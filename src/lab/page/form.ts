// The form, which is the one place where the setup is kept.
import { FIELDS, type Field, type FieldName, SOURCES } from "../setup/fields.js";
import { FORMS } from "../setup/forms.js";
import { namesIn, type Setup } from "../setup/setup.js";
import { byId, element, optionGroups } from "./dom.js";

export const form = byId<HTMLFormElement>("setup");

const labels = Object.fromEntries(
  Object.entries<Field>(FIELDS).map(([name, { label, hint, wide }]) => [
    name,
    element("label", { className: wide ? "wide" : "" }, label, element("input", { name, placeholder: hint })),
  ]),
);

/** Fields that the analysis does not use are out of the page, and keep their text. */
function control(name: string): { value: string } {
  return labels[name]?.querySelector("input") ?? (form.elements.namedItem(name) as RadioNodeList);
}

function place(id: string, names: readonly FieldName[]): void {
  byId(id).replaceChildren(...names.map((name) => labels[name]));
}

export function readForm(): Setup {
  const choices = { analysis: control("analysis").value, source: control("source").value } as Setup;
  const entries = namesIn(choices).map((name) => [name, control(name).value]);
  return Object.fromEntries(entries.filter(([, text]) => text !== ""));
}

function arrange(): void {
  const { analysis, source } = readForm();
  place("fields", FORMS[analysis].fields);
  byId("fields").hidden = FORMS[analysis].fields.length === 0;
  byId("data").hidden = source === undefined;
  for (const name in SOURCES) byId(`from-${name}`).hidden = name !== source;
}

export function writeForm(setup: Setup): void {
  const texts: Record<string, string | undefined> = { source: "draw", ...setup };
  for (const name of ["analysis", "model", "source", "csv", ...Object.keys(FIELDS)]) {
    control(name).value = texts[name] ?? "";
  }
  arrange();
}

export function startForm(): void {
  const analyses = Object.entries(FORMS).map(([value, { title, takesData }]) => {
    return { group: takesData ? "On data" : "Before any data", value, title };
  });
  byId("analysis").append(...optionGroups(analyses));
  place("from-draw", SOURCES.draw);
  place("reading", SOURCES.csv);
  form.addEventListener("input", ({ target }) => {
    if (["analysis", "source"].includes((target as HTMLInputElement).name)) arrange();
  });
}
