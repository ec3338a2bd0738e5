// Strings become text nodes here, so nothing that a user or a link supplies is read as markup.

export const byId = <Found extends HTMLElement = HTMLElement>(id: string): Found =>
  document.getElementById(id) as Found;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A group of options for each title that the items have, in their order. */
export function optionGroups(items: readonly { group: string; value: string; title: string }[]): HTMLOptGroupElement[] {
  return [...new Set(items.map(({ group }) => group))].map((label) =>
    element(
      "optgroup",
      { label },
      ...items.filter(({ group }) => group === label).map(({ value, title }) => element("option", { value }, title)),
    ),
  );
}
