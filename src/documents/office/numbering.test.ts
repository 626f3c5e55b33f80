import { expect, test } from "vitest";
import { Numbering } from "./numbering";
import { readXml } from "./xml";

const level = (at, format, text) =>
  `<lvl ilvl="${at}"><start val="1"/><numFmt val="${format}"/><lvlText val="${text}"/></lvl>`;

test("lists of one scheme count on, until one starts again", () => {
  const numbering = new Numbering(
    readXml(
      Buffer.from(`<numbering>
        <abstractNum abstractNumId="0">${level(0, "upperRoman", "Part %1")}${level(1, "lowerLetter", "%1.%2)")}</abstractNum>
        <num numId="1"><abstractNumId val="0"/></num>
        <num numId="2"><abstractNumId val="0"/></num>
        <num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num>
      </numbering>`),
    ),
  );
  const items = ["10", "11", "11", "20", "11", "30", "30", "00"];
  expect(items.map(([id, depth]) => numbering.next(id, depth, undefined)?.marker)).toEqual([
    "Part I",
    "I.a)",
    "I.b)",
    "Part II",
    "II.a)",
    "Part IX",
    "Part X",
    undefined,
  ]);
});
