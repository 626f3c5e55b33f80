import { tableText } from "../text";
import { type Block, BULLET, type Cell, joinSpans, type Mark, type Span } from "./blocks";

/** Bold and italic are left out, since their signs would come between the words of a search. */
const NAMED: Mark[] = ["struck", "hidden", "inserted", "deleted"];

export function blocksText(blocks: Block[]): string {
  return blocks
    .map(blockText)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");
}

function blockText(block: Block): string {
  switch (block.type) {
    case "paragraph": {
      const { spans, heading, marker, depth = 0 } = block;
      const text = (marker ? `${marker === BULLET ? "-" : marker} ` : "") + spansText(spans).trim();
      if (heading) return `\n${"#".repeat(Math.min(heading, 6))} ${text.replaceAll("\n", " ")}`;
      return "  ".repeat(depth) + text.replace(/^#/gm, "\\#");
    }
    case "table":
      return `\n${tableText(block.rows.map((row) => row.map(cellText)))}\n`;
    case "picture": {
      const description = block.description.replace(/\s+/g, " ");
      return `[Picture${description && `: ${description}`} (${block.part ?? "linked, not in the file"})]`;
    }
    case "aside": {
      const title = block.detail ? `${block.label} (${block.detail})` : block.label;
      const text = blocksText(block.blocks);
      if (text.includes("\n")) return `[${title}:\n${text}\n]`;
      return text ? `[${title}: ${text}]` : `[${title}]`;
    }
  }
}

const cellText = ({ blocks, merged }: Cell): string =>
  blocksText(blocks) || (merged ? `[merged ${merged === "left" ? "left" : "up"}]` : "");

function spansText(spans: Span[]): string {
  const bare = spans.map((span) => ({
    ...span,
    marks: span.marks.filter((mark) => mark !== "bold" && mark !== "italic"),
  }));
  return joinSpans(bare).map(spanText).join("");
}

function spanText({ text, marks, link }: Span): string {
  if (!text.trim() && !marks.includes("deleted")) return text;
  // Or else 10 to the 6th would read as 106.
  const isOrdinal = /^(st|nd|rd|th|[®™])\s*$/.test(text);
  let result = marks.includes("raised") && !isOrdinal ? `^${text}` : text;
  if (marks.includes("lowered")) result = `_${result}`;
  if (link && link.replace(/^mailto:/, "") !== text) result = `[${result}](${link})`;
  for (const mark of NAMED) if (marks.includes(mark)) result = `[${mark}: ${result}]`;
  return result;
}
