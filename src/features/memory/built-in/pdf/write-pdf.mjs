// Writes a pdfmake document. Alone, pdfmake draws an empty box for a letter that its font lacks,
// and sets Arabic and Hebrew from left to right. This reaches into it, so its version is pinned.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import newBidi from "bidi-js";
import * as fontkit from "fontkit";
import pdfmake from "pdfmake";

const require = createRequire(import.meta.url);
const { default: PDFDocument } = require("pdfmake/js/PDFDocument.js");
const { default: Renderer } = require("pdfmake/js/Renderer.js");
const { default: TextBreaker } = require("pdfmake/js/TextBreaker.js");

const FONTS = `${import.meta.dirname}/node_modules/@expo-google-fonts`;
const PLAIN = /^[\n -~]*$/;
const UNSEEN = /[\n\r\t\p{Default_Ignorable_Code_Point}]/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** The scripts whose results have been looked at. */
const OTHER_SCRIPT =
  /[^\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\p{sc=Hani}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Arab}\p{sc=Hebr}\p{sc=Deva}\p{sc=Zyyy}\p{sc=Zinh}]/u;
/** pdfmake passes a text's font features on to fontkit, so they carry its direction. */
const [FORWARDS, BACKWARDS] = [["ltra"], ["rtla"]];

const fonts = require("pdfmake/fonts/Roboto.js");
for (const name of existsSync(FONTS) ? readdirSync(FONTS) : []) {
  const [normal, bold = normal] = ["400Regular", "700Bold"]
    .map((weight) => `${FONTS}/${name}/${weight}`)
    .filter((folder) => existsSync(folder))
    .map((folder) => `${folder}/${readdirSync(folder).find((file) => file.endsWith(".ttf"))}`);
  fonts[name] = { normal, bold, italics: normal, bolditalics: bold };
}
pdfmake.setFonts(fonts);
pdfmake.setUrlAccessPolicy(() => false);
pdfmake.setLocalAccessPolicy(() => true);

const faces = {};
function hasAll(name, text) {
  faces[name] ??= fontkit.create(readFileSync(fonts[name].normal));
  return [...text].every(
    (each) => UNSEEN.test(each) || faces[name].hasGlyphForCodePoint(each.codePointAt(0)),
  );
}

function refuse(text, advice) {
  throw new Error(`The PDF was not written, since "${text}" would come out wrong. ${advice}`);
}

/** The font before is kept if it can be, so that a word is shaped as one. */
function fontFor(letter, before) {
  if (OTHER_SCRIPT.test(letter)) refuse(letter, "Its script is not supported. Make a Word file.");
  const isWestern = /^[\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\0-\x7f]+$/u.test(letter);
  const names = [isWestern ? "Roboto" : before, ...Object.keys(fonts)];
  return (
    names.find((name) => hasAll(name, letter)) ??
    refuse(letter, "No installed font has it. The skill lists fonts to install.")
  );
}

function wrap(prototype, method, around) {
  const original = prototype[method];
  prototype[method] = function (...args) {
    return around.call(this, original.bind(this), ...args);
  };
}

const bidi = newBidi();
const letters = new Intl.Segmenter();

// Cuts text into runs of one font and one direction.
wrap(TextBreaker.prototype, "getBreaks", (getBreaks, given, styles) => {
  const items = [given]
    .flat()
    .map((item) => (item && typeof item === "object" ? item : { text: item }));
  const texts = items.map((item) =>
    String(item._textRef?._textNodeRef.text ?? item.text ?? "")
      .normalize()
      .replaceAll("\t", "    "),
  );
  const whole = texts.join("");
  if (PLAIN.test(whole) && !items.some(({ text }) => String(text).includes("\t")))
    return getBreaks(given, styles);
  const levels = RIGHT_TO_LEFT.test(whole) && bidi.getEmbeddingLevels(whole).levels;

  const runs = [];
  let at = 0;
  for (const [index, { _textRef, ...item }] of items.entries()) {
    let run;
    for (const { segment } of letters.segment(texts[index])) {
      const level = levels ? levels[at] : 0;
      const font = fontFor(segment, run?.font ?? "Roboto");
      if (run?.font !== font || run.level !== level) {
        run = { ...item, text: "", font, level, fontFeatures: level % 2 ? BACKWARDS : FORWARDS };
        runs.push(run);
      }
      run.text += (level % 2 && bidi.getMirroredCharacter(segment)) || segment;
      at += segment.length;
    }
  }
  return getBreaks(runs, styles);
});

// All text is shaped here, even that of a watermark or an SVG, which is not cut into runs.
const guarded = new WeakSet();
wrap(PDFDocument.prototype, "provideFont", (provideFont, ...args) => {
  const provided = provideFont(...args);
  if (guarded.has(provided)) return provided;
  guarded.add(provided);
  const shaped = new Map();
  wrap(provided.font, "layout", (layout, text, features) => {
    const direction = { ltra: "ltr", rtla: "rtl" }[features?.[0]];
    if (!direction && RIGHT_TO_LEFT.test(text)) refuse(text, "Put it in ordinary text.");
    const run = direction
      ? layout(text, [], undefined, undefined, direction)
      : layout(text, features);
    if (run.glyphs.some(({ id }) => id === 0))
      refuse(text, "Its font lacks a letter. Put it in ordinary text.");
    return run;
  });
  // pdfkit does not remember text that has features, and shaping is slow.
  wrap(provided, "layoutRun", (layoutRun, text, features) => {
    const key = `${features}:${text}`;
    if (!shaped.has(key)) shaped.set(key, layoutRun(text, features));
    return shaped.get(key);
  });
  return provided;
});

// Puts a line's words in the order in which they are seen, by rule L2 of Unicode's algorithm.
wrap(Renderer.prototype, "renderLine", (renderLine, line, ...place) => {
  if (!line.inlines.some(({ level }) => level)) return renderLine(line, ...place);
  const inlines = line.inlines.map((inline, index, all) => {
    const next = all[index + 1];
    if (next) return { ...inline, room: next.x - inline.x };
    const width = inline.width - inline.trailingCut;
    return { ...inline, text: inline.text.trimEnd(), width, room: width, trailingCut: 0 };
  });
  let { x } = inlines[0];
  for (let level = Math.max(...inlines.map(({ level = 0 }) => level)); level > 0; level--) {
    for (let start = 0, end = 0; start < inlines.length; start = ++end) {
      while (inlines[end]?.level >= level) end++;
      inlines.splice(start, 0, ...inlines.splice(start, end - start).reverse());
    }
  }
  for (const inline of inlines) {
    // What justifying has added comes after a word, which is now on its left.
    inline.x = x + (inline.level % 2 ? inline.room - inline.width : 0);
    x += inline.room;
  }
  return renderLine(Object.assign(Object.create(line), { inlines }), ...place);
});

// Devanagari's glyphs are not in the order of its letters, which searching and copying need.
wrap(PDFDocument.prototype, "text", function (draw, text, ...rest) {
  if (!/\p{sc=Deva}/u.test(text)) return draw(text, ...rest);
  // Readers place it rightly only from inside the text object, where pdfkit cannot put it.
  const actual = Buffer.from(`\ufeff${text}`, "utf16le").swap16().toString("hex");
  const marked = { BT: `BT /Span <</ActualText <${actual}>>> BDC`, ET: "EMC ET" };
  this.addContent = (code) => PDFDocument.prototype.addContent.call(this, marked[code] ?? code);
  draw(text, ...rest);
  delete this.addContent;
  return this;
});

export async function writePdf(path, definition) {
  writeFileSync(path, await pdfmake.createPdf(definition).getBuffer());
}
