import { readFileSync } from "node:fs";
import { zipOf } from "./zip.js";

export const fixture = (name) => readFileSync(`e2e/fixtures/documents/${name}`);

export const imagesSent = ({ messages }) =>
  messages.flatMap(({ content }) => content ?? []).flatMap((part) => part.image_url?.url ?? []);

/** Pages of 45 lines. `catalog` and `page` are more entries for those dictionaries. */
export function makePdf(pages, { catalog = "", page = "" } = {}) {
  const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${pages}/Kids[${numbers(pages)
      .map((each) => `${2 * each + 2} 0 R`)
      .join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...numbers(pages).flatMap((each) => {
      const lines = numbers(45).map((line) => `(- The words of page ${each}, line ${line}.) '`);
      const stream = `BT /F 11 Tf 15 TL 60 780 Td ${lines.join(" ")} ET`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents ${2 * each + 3} 0 R${page}>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let text = "%PDF-1.4\n";
  const places = objects.map((object, index) => {
    const place = `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return place;
  });
  const size = objects.length + 1;
  return Buffer.from(
    `${text}xref\n0 ${size}\n0000000000 65535 f \n${places.join("")}trailer <</Size ${size}/Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF`,
  );
}

export const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

/** Each link is its attributes. */
const links = (all) =>
  `<Relationships>${all.map((link) => `<Relationship ${link}/>`).join("")}</Relationships>`;

export const makeDocx = (body, linked = [], files = {}) =>
  zipOf({
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": links(linked),
    ...files,
  });

/** A slide for each title, with `picture` on it. */
export function makePptx(titles, picture) {
  const slides = titles.flatMap((title, at) => [
    [
      `ppt/${at}.xml`,
      `<p:sld><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>${title}</a:t></a:r></a:p></p:txBody></p:sp><p:pic><a:blip r:embed="p"/></p:pic></p:spTree></p:cSld></p:sld>`,
    ],
    [`ppt/_rels/${at}.xml.rels`, links(['Id="p" Target="picture.png"'])],
  ]);
  return zipOf({
    "_rels/.rels": links(['Id="m" Type="officeDocument" Target="ppt/main.xml"']),
    "ppt/main.xml": `<p:presentation><p:sldIdLst>${titles.map((_, at) => `<p:sldId id="${at}" r:id="s${at}"/>`).join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/main.xml.rels": links(titles.map((_, at) => `Id="s${at}" Target="${at}.xml"`)),
    "ppt/picture.png": picture,
    ...Object.fromEntries(slides),
  });
}
