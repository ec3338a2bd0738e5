// Inlines every function that returns a v128, so that a SIMD helper costs nothing in a loop.
// It stands in for `@inline`, which no linter can parse on a free function.
import { FunctionDeclaration, NamedTypeNode, Node, type Parser, type Statement } from "assemblyscript";

function returnsVector(statement: Statement): statement is FunctionDeclaration {
  const type = statement instanceof FunctionDeclaration && statement.signature.returnType;
  return type instanceof NamedTypeNode && type.name.identifier.text === "v128";
}

export const inlineVectors = {
  afterParse({ sources }: Parser): void {
    const statements = sources.filter((source) => !source.isLibrary).flatMap((source) => source.statements);
    for (const declaration of statements.filter(returnsVector)) {
      const name = Node.createIdentifierExpression("inline", declaration.range);
      declaration.decorators = [Node.createDecorator(name, null, declaration.range)];
    }
  },
};
