import { add, log, logAddExp, max, min, select, sub } from "../graph/algebra.js";
import { type Node, node, same } from "../graph/node.js";
import { modelError } from "../notation/syntax.js";
import { margins, type Support } from "../support.js";
import { uniformDraw } from "./draws.js";
import { argumentOf, type Family, probability } from "./family.js";
import { type Component, componentsOf, type Law, logDensityAnywhere } from "./law.js";

function union(a: Support, b: Support): Support {
  return {
    lower: min(a.lower, b.lower),
    upper: max(a.upper, b.upper),
    discrete: a.discrete && b.discrete,
    open: [a.open[0] && b.open[0], a.open[1] && b.open[1]],
    values: a.values && b.values && [...new Set([...a.values, ...b.values])],
  };
}

/** Whether a part is defined wherever the mixture is. */
function spans({ support, admits }: Law, all: Support): boolean {
  return (
    !admits && same(support.lower, all.lower) && same(support.upper, all.upper) && `${support.open}` === `${all.open}`
  );
}

function marginOf(law: Law, x: Node): Node {
  return [...margins(law.support, x), ...(law.admits ? [law.admits(x)] : [])].reduce(min, node(0));
}

function weighted(logShare: Node, law: Law): Component[] {
  return componentsOf(law).map((part) => ({ logWeight: add(logShare, part.logWeight), law: part.law }));
}

export const mix: Family = {
  name: "mix",
  parameters: ["w", "A", "B"],
  bind({ items }, { scope, lawOf }) {
    const { value: w, requirements } = argumentOf(items[0], scope, probability, "The weight of mix");
    const [a, b] = [lawOf(items[1]), lawOf(items[2])];
    if (a.isImproper || b.isImproper) throw modelError(items[0].place, "mix needs proper distributions.");
    const [logA, logB] = [log(w), log(sub(1, w))];
    const support = union(a.support, b.support);
    const part = (law: Law, x: Node): Node => (spans(law, support) ? law.logDensity(x) : logDensityAnywhere(law, x));
    return {
      family: "mix",
      args: [w],
      measure: a.measure ?? b.measure,
      lacksLaw: a.lacksLaw ?? b.lacksLaw,
      support,
      requirements: [...requirements, ...a.requirements, ...b.requirements],
      components: [...weighted(logA, a), ...weighted(logB, b)],
      logDensity: (x) => logAddExp(add(logA, part(a, x)), add(logB, part(b, x))),
      draw: () => select(sub(w, uniformDraw()), a.draw(), b.draw()),
      admits: spans(a, support) || spans(b, support) ? undefined : (x) => max(marginOf(a, x), marginOf(b, x)),
    };
  },
};

/** Whether a law has one density: its parts are all continuous, or all lie on the whole numbers, or are all listed. */
export function hasOneDensity(law: Law): boolean {
  const supports = componentsOf(law).map((part) => part.law.support);
  if (!law.support.discrete) return supports.every((support) => !support.discrete);
  return law.support.values !== undefined || supports.every(({ values = [] }) => values.every(Number.isInteger));
}
