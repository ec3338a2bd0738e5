// What the text of one cell can mean.

/** A cell's value if the decimal mark is a point, and if it is a comma. NaN where it is then no number. */
export type Readings = readonly [withPoint: number, withComma: number];

/** Digits, perhaps in groups of three, then a fraction and an exponent. */
const numberPattern = (decimal: string, group: string) =>
  new RegExp(
    `^[+-]?(?:(?:\\d+|[1-9]\\d{0,2}([${group}'’\\s])\\d{3}(?:\\1\\d{3})*(?!e))(?:[${decimal}]\\d*)?|[${decimal}]\\d+)(?:e[+-]?\\d+)?$`,
    "i",
  );

const WITH_POINT = numberPattern(".", ",");
const WITH_COMMA = numberPattern(",", ".");
/** Normalising the whole cell would turn 10² into 102. */
const FULL_WIDTH = /[\uff01-\uff5e]/g;
/** How R, pandas, SQL, spreadsheets, SAS and Stata write that there is no value. */
const MISSING = /^(?:|<?na>?|n\/a|n\.a\.|nan|null|none|missing|\\n|#[a-z][a-z/0]*[!?]?|\.[a-z]?|\.\.|\?)$/i;
/** These stand in a number's place too, but a dash may be 0, and #### is a number too wide for its cell. */
const NO_DIGITS = /^(?:nil|[+-]?inf(?:inity)?|[-–—.?*#]+)$/i;

/** Drops spaces, and the quotes that the parser leaves when a space comes before them. */
export function bare(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && text.startsWith('"') && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

export function readingsOf(cell: string): Readings {
  const text = bare(cell)
    .replace(FULL_WIDTH, (character) => character.normalize("NFKC"))
    .replace(/^\((.*)\)$/, "-$1")
    .replace(/^([-−]?)\p{Sc}\s?|\s?\p{Sc}$/u, "$1")
    .replace(/[−–]/g, "-");
  if (/^true$/i.test(text)) return [1, 1];
  if (/^false$/i.test(text)) return [0, 0];
  return [
    WITH_POINT.test(text) ? Number(text.replace(/[,'’\s]/g, "")) : Number.NaN,
    WITH_COMMA.test(text) ? Number(text.replace(/[.'’\s]/g, "").replace(",", ".")) : Number.NaN,
  ];
}

export function isNumber(cell = ""): boolean {
  return !readingsOf(cell).every(Number.isNaN);
}

export function isMissing(cell = ""): boolean {
  return MISSING.test(bare(cell));
}

/** Whether the cell stands in the place of a number, and gives none. */
export function isPlaceholder(cell = ""): boolean {
  return isMissing(cell) || NO_DIGITS.test(bare(cell));
}

/** Whether the cell could head a column, and is not a value, however damaged: "12 kg", "<0.5", "NA". */
export function isName(cell = ""): boolean {
  return !/^\P{L}*\d/u.test(cell) && !isPlaceholder(cell) && !isNumber(cell);
}
