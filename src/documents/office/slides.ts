import {
  aside,
  type Block,
  BULLET,
  type Cell,
  joinSpans,
  type Mark,
  notice,
  type Paragraph,
  type Part,
  plain,
  type Span,
} from "./blocks";
import { equation, GRAPHICS, graphicBlocks } from "./drawings";
import { numeral } from "./numbering";
import type { PackagePart } from "./package";
import { inFont } from "./symbols";
import { child, children, find, isTrue, wordsIn, type Xml } from "./xml";

/** In the order that they are shown, which is not that of their files. */
export function readSlides(main: PackagePart, xml: Xml): Part[] {
  const authors = new Map(
    ["commentAuthors", "authors"]
      .flatMap((type) => main.related(type)?.read().children ?? [])
      .map(({ attributes }) => [attributes.id, attributes.name]),
  );
  const seen = new Set<string>();
  return children(child(xml, "sldIdLst"), "sldId").map(({ attributes }, index) => {
    const part = main.follow(attributes.link);
    const blocks = part
      ? [...slide(part, authors), ...aside("On the layout", layoutText(part, seen))]
      : [notice("This slide is missing from the file")];
    return { name: `Slide ${index + 1}`, blocks };
  });
}

function slide(part: PackagePart, authors: Map<string | undefined, string | undefined>): Block[] {
  const xml = part.read();
  const all = shapes(child(xml, "cSld", "spTree"), part);
  const isTitle = (block: Block): boolean => block.type === "paragraph" && !!block.heading;
  const notesPart = part.related("notesSlide");
  const notes = find(notesPart?.read(), "sp")
    .filter((shape) => /^(body)?$/.test(roleOf(shape) ?? ""))
    .flatMap((shape) => paragraphs(child(shape, "txBody"), notesPart ?? part));
  const comments = (comment: Xml): Block[] => {
    const text =
      child(comment, "text")?.text ?? find(child(comment, "txBody"), "p").map(wordsIn).join("\n");
    const own = aside("Comment", [plain(text)], authors.get(comment.attributes.authorId));
    return [...own, ...find(comment, "reply").flatMap(comments)];
  };
  return [
    ...(isTrue(xml.attributes.show ?? "1") ? [] : [notice("Hidden slide")]),
    ...all.filter(isTitle),
    ...all.filter((block) => !isTitle(block)),
    ...find(child(xml, "cSld", "bg"), "blip").flatMap((each) =>
      graphicBlocks(each, part, "Background"),
    ),
    ...aside("Speaker notes", notes),
    ...find(part.related("comments")?.read(), "cm").flatMap(comments),
  ];
}

/** Words that a layout or a master puts on its slides. They are given once, with the first. */
function layoutText(slide: PackagePart, seen: Set<string>): Block[] {
  const layout = slide.related("slideLayout");
  return [layout, layout?.related("slideMaster")].flatMap((part) => {
    if (!part || seen.has(part.path)) return [];
    seen.add(part.path);
    return find(part.read(), "sp")
      .filter((shape) => !roleOf(shape))
      .flatMap((shape) => paragraphs(child(shape, "txBody"), part));
  });
}

/** Which of the layout's places it fills, if any. */
function roleOf(shape: Xml): string | undefined {
  const place = child(shape, "nvSpPr", "nvPr", "ph");
  return place && (place.attributes.type ?? "content");
}

function shapes(tree: Xml | undefined, part: PackagePart): Block[] {
  return (tree?.children ?? []).flatMap((shape) => {
    const { descr, hidden } = child(shape.children[0], "cNvPr")?.attributes ?? {};
    const blocks = shape.name === "grpSp" ? shapes(shape, part) : shapeBlocks(shape, part, descr);
    return isTrue(hidden) ? aside("Hidden", blocks) : blocks;
  });
}

function shapeBlocks(shape: Xml, part: PackagePart, description: string | undefined): Block[] {
  const role = roleOf(shape);
  if (role === "sldNum") return [];
  return find(shape, "txBody", "tbl", "videoFile", "audioFile", ...GRAPHICS).flatMap((xml) => {
    if (xml.name === "tbl") return table(xml, part);
    if (xml.name.endsWith("File")) return notice("Video or sound");
    if (xml.name !== "txBody") return graphicBlocks(xml, part, description);
    const text = paragraphs(xml, part, role === "content");
    return /^(ctrT|t)itle$/.test(role ?? "") ? text.map((each) => ({ ...each, heading: 2 })) : text;
  });
}

function table(xml: Xml, part: PackagePart): Block {
  const rows = children(xml, "tr").map((row) =>
    children(row, "tc").map((cell): Cell => {
      const { hMerge, vMerge } = cell.attributes;
      if (isTrue(hMerge)) return { blocks: [], merged: "left" };
      if (isTrue(vMerge)) return { blocks: [], merged: "above" };
      return { blocks: paragraphs(child(cell, "txBody"), part) };
    }),
  );
  return { type: "table", rows };
}

function paragraphs(body: Xml | undefined, part: PackagePart, isList = false): Paragraph[] {
  const counts: number[] = [];
  return children(body, "p").flatMap((xml) => {
    const spans = joinSpans(xml.children.map((run) => spanOf(run, part)));
    if (!spans.some(({ text }) => text.trim())) return [];
    const style = child(xml, "pPr");
    const depth = Math.min(8, Math.abs(Math.trunc(Number(style?.attributes.lvl))) || 0);
    const numbered = child(style, "buAutoNum")?.attributes;
    counts.length = depth + 1;
    const count = numbered ? (counts[depth] ?? 0) + 1 : 0;
    counts[depth] = count;
    const hasBullet =
      find(style, "buChar", "buBlip").length > 0 || (isList && !child(style, "buNone"));
    const marker = numbered
      ? numberMarker(count + Number(numbered.startAt ?? 1) - 1, numbered.type ?? "")
      : hasBullet || depth > 0
        ? BULLET
        : undefined;
    return { type: "paragraph", spans, marker, depth };
  });
}

/** `scheme` is such as "alphaLcParenR". */
function numberMarker(number: number, scheme: string): string {
  const [, kind, letterCase] = /^(alpha|roman)(Lc|Uc)/.exec(scheme) ?? [];
  const format = `${letterCase === "Uc" ? "upper" : "lower"}${kind === "alpha" ? "Letter" : "Roman"}`;
  const text = numeral(number, kind && format);
  return scheme.endsWith("Both") ? `(${text})` : text + (scheme.endsWith("ParenR") ? ")" : ".");
}

function spanOf(run: Xml, part: PackagePart): Span {
  if (run.name === "br") return { text: "\n", marks: [] };
  if (run.name === "m") return { text: run.children.map(equation).join(""), marks: [] };
  const style = child(run, "rPr");
  const { b, i, strike = "noStrike", baseline = "0" } = style?.attributes ?? {};
  const rise = Number.parseInt(baseline, 10);
  const marks: (Mark | false)[] = [
    isTrue(b) && "bold",
    isTrue(i) && "italic",
    strike !== "noStrike" && "struck",
    rise !== 0 && (rise > 0 ? "raised" : "lowered"),
  ];
  const link = part.link(child(style, "hlinkClick")?.attributes.id);
  const [font, ofPrivate] = ["latin", "sym"].map((name) => child(style, name)?.attributes.typeface);
  return {
    text: inFont(wordsIn(run), font, ofPrivate),
    marks: marks.filter((mark) => mark !== false),
    link: link?.isOutside ? link.target : undefined,
  };
}
