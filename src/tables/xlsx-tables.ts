// Excel tables: ranges with a name and named columns, which formulas use as in Sales[Price].
import { type Bounds, boundsOf } from "./calc/tokens";
import type { Parts } from "./xlsx-parts";
import { attribute, tags, unescaped } from "./xml";

export interface ExcelTable {
  name: string;
  /** Of its part. */
  path: string;
  area: Bounds & { sheet: number };
  headerRows: number;
  totalRows: number;
  columns: string[];
}

export function tablesIn(parts: Parts): ExcelTable[] {
  return parts.sheetPaths().flatMap((sheetPath = "", sheet) =>
    parts.linked(sheetPath, "table").flatMap((path) => {
      const xml = parts.text(path);
      const [tag = ""] = tags(xml, "table");
      const bounds = boundsOf(attribute(tag, "ref") ?? "");
      if (!bounds) return [];
      return {
        name: unescaped(attribute(tag, "displayName") ?? ""),
        path,
        area: { ...bounds, sheet },
        headerRows: Number(attribute(tag, "headerRowCount") ?? 1),
        totalRows: Number(attribute(tag, "totalsRowCount") ?? 0),
        columns: tags(xml, "tableColumn").map((each) => unescaped(attribute(each, "name") ?? "")),
      };
    }),
  );
}
