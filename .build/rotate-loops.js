// Moves the test of each innermost SIMD loop to its end. V8 lifts work out of a loop only from a body that is sure to
// run, so a plain `for` would compute its constants and splats again in every round.
import { Node, NodeKind } from "assemblyscript";
import { Transform } from "assemblyscript/transform";

const CHILDREN = ["statements", "members", "body", "ifTrue", "ifFalse"];

function isVectorLoop({ kind, condition, incrementor, body }) {
  if (kind !== NodeKind.For || !condition || !incrementor) return false;
  const text = `${incrementor.range} ${body.range}`;
  return /v128\.|\+= (16|32|64)\b/.test(text) && !/\b(for|continue)\b/.test(text);
}

function rotated({ initializer, condition, incrementor, body, range }) {
  const round = Node.createBlockStatement([body, Node.createExpressionStatement(incrementor)], range);
  const loop = Node.createIfStatement(condition, Node.createDoStatement(round, condition, range), null, range);
  return Node.createBlockStatement(initializer ? [initializer, loop] : [loop], range);
}

function visit(node) {
  if (Array.isArray(node)) return node.map(visit);
  for (const name of CHILDREN) if (node[name]) node[name] = visit(node[name]);
  return isVectorLoop(node) ? rotated(node) : node;
}

export default class RotateLoops extends Transform {
  afterParse({ sources }) {
    for (const source of sources) if (!source.isLibrary) visit(source);
  }
}
