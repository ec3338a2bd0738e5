// Moves the test of each innermost SIMD loop to its end. V8 lifts work out of a loop only from a body that is sure to
// run, so a plain `for` would compute its constants and splats again in every round.
import { type Expression, ForStatement, Node, type Parser, type Statement } from "assemblyscript";

type CountingLoop = ForStatement & { condition: Expression; incrementor: Expression };

/** The fields in which a node can hold statements. */
const CHILDREN = ["statements", "members", "body", "ifTrue", "ifFalse"] as const;
type Parent = Node & { [Name in (typeof CHILDREN)[number]]?: Node | Node[] };

function isVectorLoop(node: Node): node is CountingLoop {
  if (!(node instanceof ForStatement) || !node.condition || !node.incrementor) return false;
  const text = `${node.incrementor.range} ${node.body.range}`;
  return /v128\.|\+= (16|32|64)\b/.test(text) && !/\b(for|continue)\b/.test(text);
}

function rotated({ initializer, condition, incrementor, body, range }: CountingLoop): Statement {
  const round = Node.createBlockStatement([body, Node.createExpressionStatement(incrementor)], range);
  const loop = Node.createIfStatement(condition, Node.createDoStatement(round, condition, range), null, range);
  return Node.createBlockStatement(initializer ? [initializer, loop] : [loop], range);
}

function visit(node: Parent): Node {
  for (const name of CHILDREN) {
    const child = node[name];
    if (child) node[name] = Array.isArray(child) ? child.map(visit) : visit(child);
  }
  return isVectorLoop(node) ? rotated(node) : node;
}

export const rotateLoops = {
  afterParse({ sources }: Parser): void {
    for (const source of sources) if (!source.isLibrary) visit(source);
  },
};
