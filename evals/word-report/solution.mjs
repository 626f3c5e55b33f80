// It writes the file's parts itself, so that it needs no registry.
import { readTable, saveChart } from "fumehood:data";
import { exec } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";

const visits = await readTable("visits.xlsx");
const sum = (rows) => rows.reduce((total, row) => total + row.Visits, 0);
const branches = [...Map.groupBy(visits, (row) => row.Branch)];

const SCHEMAS = "http://schemas.openxmlformats.org";
const LINKS = `${SCHEMAS}/officeDocument/2006/relationships`;
const DRAWING = `${SCHEMAS}/drawingml/2006`;
const text = (words, style = "Normal") =>
  `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${words}</w:t></w:r></w:p>`;
const line = ([name, rows]) =>
  `<w:tr><w:tc>${text(name)}</w:tc><w:tc>${text(sum(rows))}</w:tc></w:tr>`;
const link = (type, target) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="r1" Type="${LINKS}/${type}" Target="${target}"/></Relationships>`;
const image = `<w:p><w:r><w:drawing><inline xmlns="${DRAWING}/wordprocessingDrawing"><extent cx="3000000" cy="1200000"/><docPr id="1" name="Chart"/>
<graphic xmlns="${DRAWING}/main"><graphicData uri="${DRAWING}/picture"><p:pic xmlns:p="${DRAWING}/picture"><p:blipFill><blip r:embed="r1"/></p:blipFill></p:pic></graphicData></graphic></inline></w:drawing></w:r></w:p>`;
const body = [
  text("Visits", "Heading1"),
  text(`There were ${sum(visits).toLocaleString("en")} visits.`),
  `<w:tbl>${branches.map(line).join("")}</w:tbl>`,
  image,
];

const parts = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="png" ContentType="image/png"/><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
  "_rels/.rels": link("officeDocument", "word/document.xml"),
  "word/_rels/document.xml.rels": link("image", "media/chart.png"),
  "word/document.xml": `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main" xmlns:r="${LINKS}"><w:body>${body.join("")}</w:body></w:document>`,
};
for (const [path, xml] of Object.entries(parts)) {
  fs.mkdirSync(`parts/${path.replace(/[^/]+$/, "")}`, { recursive: true });
  fs.writeFileSync(`parts/${path}`, xml);
}
await saveChart("parts/word/media/chart.png", {
  data: { values: visits },
  mark: "bar",
  encoding: { y: { field: "Branch" }, x: { field: "Visits", aggregate: "sum" } },
});
await promisify(exec)("cd parts && zip -r ../report.docx .");
