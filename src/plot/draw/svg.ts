// Elements of an SVG, in a page or in Node.
import { AsymbayesError } from "../../errors.js";

export const SVG = "http://www.w3.org/2000/svg";
export const FONT_SIZE = 12;

/** About the width of a text, which Node cannot measure. It errs on the wide side. */
export const widthOf = (text: string): number => 0.58 * FONT_SIZE * text.length;

/** Without the characters that XML cannot hold even when they are escaped. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ");

export function shortened(text: string, width: number): string {
  const letters = [...printable(text)];
  const most = Math.floor(width / widthOf("x"));
  return letters.length <= most ? letters.join("") : `${letters.slice(0, most - 1).join("")}…`;
}

/** Where there is no page, this makes a document. The entry point for Node sets it. */
export const fallback: { document?: () => Document } = {};

export function defaultDocument(): Document {
  const document = globalThis.document ?? fallback.document?.();
  if (document) return document;
  throw new AsymbayesError("OPTION", "There is no document to draw in. Draw on the page, or give the option document.");
}

export function append(parent: Element, tag: string, attributes: Record<string, string | number> = {}): Element {
  const element = parent.ownerDocument.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return parent.appendChild(element);
}

const escaped = (text: string): string => printable(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** Text for people, such as a label, keeps its digits. */
const rounded = (name: string, value: string): string =>
  name.startsWith("aria-") ? value : value.replace(/-?\d+\.\d{3,}(e-\d+)?/g, (long) => `${+Number(long).toFixed(2)}`);

/** A page and linkedom both write HTML, whose escapes differ from XML's. */
function markupOf(node: Node, last = ""): string {
  if (node.nodeType !== node.ELEMENT_NODE) return escaped(node.textContent ?? "");
  const { localName, attributes, childNodes } = node as Element;
  const pairs = Array.from(attributes)
    .filter(({ name }) => name !== "xmlns")
    .map(({ name, value }) => ` ${name}="${escaped(rounded(name, value))}"`)
    .sort();
  const inner = Array.from(childNodes, (child) => markupOf(child)).join("") + last;
  return `<${localName}${pairs.join("")}${inner ? `>${inner}</${localName}>` : "/>"}`;
}

const STYLE =
  "<style>svg:root{color:#1b1f24;background:#fff}" +
  "@media (prefers-color-scheme:dark){svg:root{color:#e6edf3;background:#0d1117}}</style>";

/** A picture as the text of an SVG file, which is light or dark as its reader prefers. */
export function svgText(picture: SVGSVGElement): string {
  if (picture?.localName !== "svg")
    throw new AsymbayesError("DATA", "svgText takes a picture, as from plotRedundancy.");
  return `${markupOf(picture, STYLE).replace("<svg", `<svg xmlns="${SVG}"`)}\n`;
}
