// Interface text that the widget can show must pass through `label`, or nobody can replace it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

/** These pass their children through `label`, if all of them are text. */
const LABELS_CHILDREN = /^(Label|Button|Checkbox|ConfirmDelete|Effects)$/;
const TEXT_ATTRIBUTE = /^(aria-(label|description|valuetext)|title|placeholder|alt)$/;
const MAKES_TEXT = /^(plural|formatSize|formatDuration)$/;
const WORD = /[A-Za-z]{2}/;

function reachable(path: string, found = new Set<string>()): Set<string> {
  if (found.has(path) || !/^src.(ui|widget)/.test(path)) return found;
  found.add(path);
  for (const { fileName } of ts.preProcessFile(readFileSync(path, "utf8")).importedFiles) {
    const next = [".ts", ".tsx"].map((end) => join(dirname(path), fileName + end)).find(existsSync);
    if (next) reachable(next, found);
  }
  return found;
}

/** The English that an expression can come to. */
function wordsIn(node: ts.Node | undefined): ts.Node[] {
  if (!node) return [];
  if (ts.isJsxText(node) || ts.isStringLiteralLike(node)) return WORD.test(node.text) ? [node] : [];
  if (ts.isJsxExpression(node) || ts.isParenthesizedExpression(node))
    return wordsIn(node.expression);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(wordsIn);
  if (ts.isBinaryExpression(node)) return wordsIn(node.right);
  if (ts.isCallExpression(node)) return MAKES_TEXT.test(node.expression.getText()) ? [node] : [];
  if (!ts.isTemplateExpression(node)) return [];
  const hasWords = node.templateSpans.some(
    ({ literal, expression }) => WORD.test(literal.text) || wordsIn(expression).length > 0,
  );
  return hasWords || WORD.test(node.head.text) ? [node] : [];
}

function bareIn(node: ts.Node): ts.Node[] {
  if (ts.isJsxAttribute(node)) {
    const [name, tag] = [node.name.getText(), node.parent.parent.tagName.getText()];
    const isPassedOn = /^[a-z]/.test(tag) || (name.startsWith("aria-") && tag !== "Button");
    return isPassedOn && TEXT_ATTRIBUTE.test(name) ? wordsIn(node.initializer) : [];
  }
  if (!ts.isJsxElement(node) && !ts.isJsxFragment(node)) return [];
  const isLabelled =
    ts.isJsxElement(node) &&
    LABELS_CHILDREN.test(node.openingElement.tagName.getText()) &&
    node.children.every((child) => ts.isJsxText(child) || ts.isJsxExpression(child));
  return isLabelled ? [] : node.children.flatMap(wordsIn);
}

function bareText(source: string): string[] {
  const found: string[] = [];
  function visit(node: ts.Node): void {
    found.push(...bareIn(node).map((each) => each.getText().trim()));
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile("file.tsx", source, ts.ScriptTarget.Latest, true));
  return found;
}

test("bare text is found, and labelled text is not", () => {
  const source = `<p title="One" className="note" aria-label={label("Fine")}>
    Two {isOn ? "Three" : name} {plural(4, "file")} <Label>Fine {name}</Label>
    <Button aria-label="Fine">Fine</Button> <Button><Icon />Five</Button>
  </p>`;
  expect(bareText(source)).toEqual(["Two", '"Three"', 'plural(4, "file")', '"One"', "Five"]);
});

test("the widget has no bare text", () => {
  const paths = [...reachable("src/widget/element.tsx")].filter((path) => path.endsWith(".tsx"));
  expect(paths).toContain(join("src/ui/timeline/graph.tsx"));
  expect(
    paths.flatMap((path) => bareText(readFileSync(path, "utf8")).map((text) => `${path}: ${text}`)),
  ).toEqual([]);
});
