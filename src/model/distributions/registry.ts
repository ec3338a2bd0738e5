import { suggestion } from "../../spelling.js";
import { modelError, type Syntax } from "../notation/syntax.js";
import * as all from "./all.js";
import type { Context, Family } from "./family.js";
import type { Law } from "./law.js";

export const FAMILIES: ReadonlyMap<string, Family> = new Map(Object.values(all).map((each) => [each.name, each]));

export function lawOf(syntax: Syntax, statement: Omit<Context, "lawOf">): Law {
  if (syntax.kind !== "call") throw modelError(syntax.place, "Expected a distribution, such as normal(0, 1).");
  const { name, items, place } = syntax;
  if (name === "dirichlet")
    throw modelError(place, "dirichlet can only be the prior of p in a likelihood categorical(p).");
  const family = FAMILIES.get(name);
  if (!family) {
    throw modelError(place, `There is no distribution ${name}.${suggestion(name, [...FAMILIES.keys(), "dirichlet"])}`);
  }
  const { parameters } = family;
  if (items.length !== parameters.length) {
    const wanted = `${parameters.length} argument${parameters.length === 1 ? "" : "s"}`;
    throw modelError(place, `${name}(${parameters.join(", ")}) takes ${wanted}, not ${items.length}.`);
  }
  return family.bind(syntax, { ...statement, lawOf: (inner) => lawOf(inner, statement) });
}
