// How a model was read, in words.

import { memoryOf } from "../inference/rows.js";
import { definitionOf, type Model } from "../model/model.js";
import { entriesOf } from "../model/values.js";
import type { MixedColumns } from "../table/index.js";
import { countOf } from "../table/messages.js";

/** Those with a value for each level. Without data, the levels cannot be counted. */
function indexedParameters(model: Model, data?: MixedColumns): string[] {
  const { structure, sources } = definitionOf(model);
  return (structure?.indexed ?? []).map(({ index }, k) => {
    const name = model.indexed[k];
    const column = sources[index.value].name;
    if (!data) return `${name} (a value for each ${column ?? "row"})`;
    const cells = data[column ?? model.observed].slice(memoryOf(model));
    return `${name} (${countOf(column === undefined ? cells.length : new Set<number | string>(cells).size, "value")})`;
  });
}

function plainParameters(model: Model): string[] {
  const entries = model.parameters.map((name) => entriesOf(model, name));
  const scalars = entries.filter((entry) => !Array.isArray(entry));
  return [
    ...(scalars.length > 0 ? [`${scalars.join(", ")} (1 value${scalars.length > 1 ? " each" : ""})`] : []),
    ...entries.flatMap((entry, k) =>
      Array.isArray(entry) ? `${model.parameters[k]} (${entry.length} values that sum to 1)` : [],
    ),
  ];
}

/** "Observed: y. Covariates: x, g. Parameters: a, b (1 value each), u[g] (8 values)." */
export function describeRoles(model: Model, data?: MixedColumns): string {
  const { columns, covariates, derived } = model;
  const parameters = [...plainParameters(model), ...indexedParameters(model, data)];
  const lists = {
    Observed: columns.filter((name) => !covariates.includes(name)),
    Covariates: covariates,
    Parameters: parameters.length > 0 ? parameters : ["none"],
    Derived: derived,
  };
  return Object.entries(lists)
    .flatMap(([role, names]) => (names.length > 0 ? `${role}: ${names.join(", ")}.` : []))
    .join(" ");
}
