import type { TransformPlugin, WordNode } from "just-bash";

type Braces = Extract<WordNode["parts"][number], { type: "BraceExpansion" }>;
type Item = Braces["items"][number];

const PIECE = 10_000;
/** More than just-bash expands in a script, so a longer range still fails. */
const MAX_PIECES = 11;

/** just-bash cuts a range such as {1..20000} short, so it gets several ranges in a row. */
export const longRanges: TransformPlugin = {
  name: "long-ranges",
  transform({ ast }) {
    visit(ast);
    return { ast };
  },
};

function visit(node: unknown): void {
  if (typeof node !== "object" || node === null) return;
  for (const child of Object.values(node)) visit(child);
  if (isBraces(node)) node.items = node.items.flatMap(split);
}

function isBraces(node: object): node is Braces {
  return "type" in node && node.type === "BraceExpansion";
}

function split(item: Item): Item[] {
  if (item.type !== "Range") return [item];
  const { start, end } = item;
  if (typeof start !== "number" || typeof end !== "number" || start === end) return [item];
  const step = Math.abs(item.step || 1) * Math.sign(end - start);
  const count = Math.floor((end - start) / (step * PIECE)) + 1;
  return Array.from({ length: Math.min(count, MAX_PIECES) }, (_, index) => {
    const first = start + index * PIECE * step;
    return { ...item, start: first, end: index === count - 1 ? end : first + (PIECE - 1) * step };
  });
}
