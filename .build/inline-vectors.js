// Inlines every function that returns a v128, so that a SIMD helper costs nothing in a loop.
// It stands in for `@inline`, which no linter can parse on a free function.
import { Node, NodeKind } from "assemblyscript";
import { Transform } from "assemblyscript/transform";

const returnsVector = (statement) =>
  statement.kind === NodeKind.FunctionDeclaration && statement.signature.returnType.name?.identifier.text === "v128";

export default class InlineVectors extends Transform {
  afterParse({ sources }) {
    const statements = sources.filter((source) => !source.isLibrary).flatMap((source) => source.statements);
    for (const declaration of statements.filter(returnsVector)) {
      const name = Node.createIdentifierExpression("inline", declaration.range);
      declaration.decorators = [Node.createDecorator(name, null, declaration.range)];
    }
  }
}
