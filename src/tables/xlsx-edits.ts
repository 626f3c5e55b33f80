// The changes to an .xlsx that adding or replacing a sheet needs. Each throws if the XML is unfamiliar.
import { FORMATS, type SheetSetting } from "./sheet-xml";
import { quoted } from "./table";
import { BOOK, BOOK_LINKS, LINK, NAMESPACES, Parts, TYPES } from "./xlsx-parts";
import { ensure, formatId, STYLES } from "./xlsx-styles";
import { attribute, escaped, tags, withAttribute } from "./xml";

const PACKAGE = "http://schemas.openxmlformats.org/package/2006";

const typeOf = (path: string, kind: string) =>
  `<Override PartName="/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`;
const linkTo = (target: string, kind: string, id = "rId1") =>
  `<Relationship Id="${id}" Type="${LINK}/${kind}" Target="${target}"/>`;

export function blankWorkbook(): Parts {
  const links = (link: string) =>
    `<Relationships xmlns="${PACKAGE}/relationships">${link}</Relationships>`;
  const plain = 'numFmtId="0" fontId="0" fillId="0" borderId="0"';
  const files = {
    [TYPES]: `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${typeOf(BOOK, "sheet.main")}${typeOf(STYLES, "styles")}</Types>`,
    "_rels/.rels": links(linkTo(BOOK, "officeDocument")),
    [BOOK]: `<workbook ${NAMESPACES}><bookViews><workbookView/></bookViews><sheets></sheets></workbook>`,
    [BOOK_LINKS]: links(linkTo("styles.xml", "styles")),
    [STYLES]: [
      `<styleSheet ${NAMESPACES}><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>`,
      '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
      '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
      `<cellStyleXfs count="1"><xf ${plain}/></cellStyleXfs><cellXfs count="1"><xf ${plain} xfId="0"/></cellXfs>`,
      '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
    ].join(""),
  };
  const parts = new Parts(new Map());
  for (const [path, xml] of Object.entries(files)) {
    parts.set(path, `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`);
  }
  return parts;
}

/** Adds the styles that a new sheet uses, unless they are there from an earlier write. */
export function addStyles(parts: Parts): SheetSetting["styles"] {
  if (!parts.text(BOOK).includes(LINK)) {
    throw new Error("it is not in the usual kind of .xlsx");
  }
  const bold = ensure(parts, "fonts", '<font><b/><sz val="11"/><name val="Calibri"/></font>');
  const styles = Object.entries(FORMATS).map(([name, code]) => {
    const [format, font] = [formatId(parts, code), name === "header" ? bold : 0];
    const xml = `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
    return [name, ensure(parts, "cellXfs", xml)];
  });
  return Object.fromEntries(styles);
}

export function addSheet(parts: Parts, name: string, xml: string): void {
  const ids = tags(parts.text(BOOK), "sheet").map((tag) => Number(attribute(tag, "sheetId")) || 0);
  const links = parts.text(BOOK_LINKS);
  let id = Math.max(0, ...ids) + 1;
  while (parts.files.has(`xl/worksheets/sheet${id}.xml`) || links.includes(`"sheet${id}"`)) id++;
  const target = `worksheets/sheet${id}.xml`;
  parts.set(`xl/${target}`, xml);
  parts.append(TYPES, "Types", typeOf(`xl/${target}`, "worksheet"));
  parts.append(BOOK_LINKS, "Relationships", linkTo(target, "worksheet", `sheet${id}`));
  parts.append(
    BOOK,
    "sheets",
    `<sheet xmlns:r="${LINK}" name="${escaped(name)}" sheetId="${id}" r:id="sheet${id}"/>`,
  );
}

/** Charts and images stay on a sheet that is replaced. What is bound to its cells cannot. */
export function drawingOf(parts: Parts, path: string, name: string): string | undefined {
  if (!path.includes("worksheets/")) throw new Error(`${quoted(name)} is not a sheet of cells`);
  const links = tags(parts.text(path.replace(/[^/]+$/, "_rels/$&.rels")), "Relationship");
  const kindOf = (link: string) => attribute(link, "Type")?.replace(/.*\//, "") ?? "";
  const bound = links
    .map(kindOf)
    .find((kind) => !/^(drawing|hyperlink|printerSettings)$/.test(kind));
  if (bound) {
    const what = /table/i.test(bound) ? "an Excel table or a pivot table" : "comments or controls";
    throw new Error(`the sheet ${quoted(name)} has ${what}. A sheet of another name can be added`);
  }
  const drawing = links.find((link) => kindOf(link) === "drawing");
  return drawing && `<drawing r:id="${attribute(drawing, "Id")}"/>`;
}

/** Excel takes a list of formulas that names a cell without one for damage. It makes the list again. */
export function forgetCalculation(parts: Parts): void {
  if (!parts.files.delete("xl/calcChain.xml")) return;
  for (const path of [TYPES, BOOK_LINKS]) {
    parts.replace(path, /<[^<>]*calcChain\.xml[^<>]*>(<\/(Override|Relationship)>)?/, () => "");
  }
}

/** A spreadsheet then calculates every formula itself. Without this, Excel may show one with no result as 0. */
export function calculateOnOpening(parts: Parts): void {
  if (/<calcPr[\s/]/.test(parts.text(BOOK))) {
    parts.replace(BOOK, /<calcPr[^<>]*>/, (tag) => withAttribute(tag, "fullCalcOnLoad", 1));
  } else {
    parts.replace(
      BOOK,
      /.*(<\/(sheets|functionGroups|externalReferences|definedNames)>|<definedNames ?\/>)/s,
      (all) => `${all}<calcPr fullCalcOnLoad="1"/>`,
    );
  }
}
