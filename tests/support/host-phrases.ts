import { globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { projectRoot } from './sandbox.ts';

const ANY = '{}';
const MOST_FORMS = 200;

/** The texts that an expression can come to, with `{}` for whatever is only known when it runs. */
function formsOf(node: ts.Node, constants: Map<string, ts.Node[]>): string[] {
  const of = (inner: ts.Node) => formsOf(inner, constants);
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isConditionalExpression(node)) return [...of(node.whenTrue), ...of(node.whenFalse)];
  if (ts.isIdentifier(node)) {
    const others = new Map(constants);
    others.delete(node.text);
    return (constants.get(node.text) ?? []).flatMap((value) => formsOf(value, others));
  }
  if (!ts.isTemplateExpression(node)) return [];
  return node.templateSpans.reduce(
    (starts, { expression, literal }) =>
      starts
        .flatMap((start) => [ANY, ...of(expression)].map((filled) => start + filled + literal.text))
        .slice(0, MOST_FORMS),
    [node.head.text],
  );
}

const sentencesOf = (text: string) =>
  text
    .trim()
    .replaceAll(ANY + ANY, ANY)
    .split(/(?<=[.!?]) +|\n/);

/** Every sentence written in `src`, and the forms of each message that refuses a declaration or a form's field. */
export function hostPhrases() {
  const sentences = new Set<string>();
  const refusals: string[][] = [];
  for (const file of globSync('src/**/*.ts', { cwd: projectRoot })) {
    const nodes: ts.Node[] = [];
    const collect = (node: ts.Node) => void (nodes.push(node), ts.forEachChild(node, collect));
    collect(ts.createSourceFile(file, readFileSync(path.join(projectRoot, file), 'utf8'), 99));
    const constants = new Map<string, ts.Node[]>();
    for (const { name, initializer } of nodes.filter(ts.isVariableDeclaration)) {
      if (ts.isIdentifier(name) && initializer)
        constants.set(name.text, [...(constants.get(name.text) ?? []), initializer]);
    }
    for (const node of nodes) {
      if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node))
        for (const sentence of formsOf(node, constants).flatMap(sentencesOf)) sentences.add(sentence);
      if (!ts.isCallExpression(node)) continue;
      const callee = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
      const position = ts.isIdentifier(callee) ? ['invalid', 'fault'].indexOf(callee.text) : -1;
      const forms = node.arguments[position] ? formsOf(node.arguments[position], constants) : [];
      if (forms.length > 0) refusals.push(forms);
    }
  }
  return { sentences, refusals, sentencesOf };
}
