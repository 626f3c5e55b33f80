import { type DocumentText, joinParts } from "../text";
import type { Block, OfficeView, Part } from "./blocks";
import { blocksText } from "./markdown";
import { DAMAGED, PackagePart, picturesIn } from "./package";
import { readSlides } from "./slides";
import { readWord } from "./word";

function readParts(bytes: Uint8Array): Part[] {
  const root = PackagePart.root(bytes);
  const main = root.related("officeDocument") ?? root.at("word/document.xml");
  const xml = main?.read();
  if (main && xml?.name === "document") return readWord(main, xml);
  if (main && xml?.name === "presentation") return readSlides(main, xml);
  if (xml?.name === "workbook")
    throw new Error("Despite its name, it is a workbook. Rename it to .xlsx.");
  if (root.at("content.xml"))
    throw new Error("It is an OpenDocument file. Save it as .docx, .pptx or PDF.");
  if (root.at("[Content_Types].xml")) throw new Error(DAMAGED);
  throw new Error("Despite its name, it is a zip of other files. Rename it to .zip.");
}

const everyBlock = (blocks: Block[]): Block[] =>
  blocks.flatMap((block) => {
    if (block.type === "table") return block.rows.flat().flatMap((cell) => everyBlock(cell.blocks));
    return block.type === "aside" ? everyBlock(block.blocks) : block;
  });

export function officeText(bytes: Uint8Array): DocumentText {
  const parts = readParts(bytes);
  return {
    ...joinParts(parts.map(({ name, blocks }) => ({ name, text: blocksText(blocks) }))),
    unread: [],
    isPdf: false,
    hasWords: parts.some(({ blocks }) =>
      everyBlock(blocks).some(({ type }) => type === "paragraph"),
    ),
  };
}

export function officeView(bytes: Uint8Array): OfficeView {
  const parts = readParts(bytes);
  const paths = everyBlock(parts.flatMap(({ blocks }) => blocks)).flatMap(
    (block) => (block.type === "picture" && block.part) || [],
  );
  return {
    parts: parts.flatMap(inPieces).map((part) => JSON.stringify(part)),
    isSlides: parts.some(({ name }) => name),
    pictures: picturesIn(bytes, [...new Set(paths)]),
  };
}

/** As many paragraphs as the page can draw at once. */
const PIECE_SIZE = 100;

function inPieces({ name, blocks }: Part): Part[] {
  const pieces = batches(blocks.flatMap(cut), (block) => everyBlock([block]).length);
  return pieces.map((each, index) => ({ name: index === 0 ? name : undefined, blocks: each }));
}

function cut(block: Block): Block[] {
  if (block.type === "aside") return inPieces(block).map(({ blocks }) => ({ ...block, blocks }));
  if (block.type !== "table") return [block];
  return batches(block.rows, (row) => row.length / 3).map((rows) => ({ ...block, rows }));
}

function batches<Item>(items: Item[], sizeOf: (item: Item) => number): Item[][] {
  const result: Item[][] = [[]];
  let size = 0;
  for (const item of items) {
    if (size >= PIECE_SIZE) {
      result.push([]);
      size = 0;
    }
    result.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return result;
}
