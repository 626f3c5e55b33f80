// A pivot table's figures are plain cells in its sheet, which only a spreadsheet can work out again.
import type { CellObject } from "@e965/xlsx";
import { type Bounds, boundsOf, spelled } from "./calc/tokens";
import type { Parts } from "./xlsx-parts";
import { attribute, tags, unescaped } from "./xml";

export interface Pivot {
  /** Its figures, or its labels if it has only those. */
  area: Bounds & { sheet: number };
  /** The cells that it sums up, as a formula names them. Empty for the Data Model or another file. */
  source: string;
  cachePath: string;
  refreshesOnOpening: boolean;
}

export function pivotsIn(parts: Parts): Pivot[] {
  return parts.sheetPaths().flatMap((sheetPath = "", sheet) =>
    parts.linked(sheetPath, "pivotTable").flatMap((path) => {
      const [cachePath = ""] = parts.linked(path, "pivotCacheDefinition");
      const cache = parts.text(cachePath);
      const sources = [...tags(cache, "worksheetSource"), ...tags(cache, "rangeSet")];
      const source = sources.flatMap(sourceOf).join();
      const [location = ""] = tags(parts.text(path), "location");
      const all = boundsOf(attribute(location, "ref") ?? "");
      if (!all) return [];
      const top = all.top + Number(attribute(location, "firstDataRow") ?? 0);
      const left = all.left + Number(attribute(location, "firstDataCol") ?? 0);
      const area = { ...all, sheet, ...(top <= all.bottom && left <= all.right && { top, left }) };
      return { area, source, cachePath, refreshesOnOpening: / refreshOnLoad="[1t]/.test(cache) };
    }),
  );
}

function sourceOf(tag: string): string[] {
  const [name = "", sheet = "", cells, otherFile] = ["name", "sheet", "ref", "\\w+:id"].map((key) =>
    unescaped(attribute(tag, key) ?? ""),
  );
  return otherFile ? [] : [cells ? `'${sheet.replaceAll("'", "''")}'!${cells}` : name];
}

/** One that waits for a spreadsheet has cells like those of an array formula with no result. */
export function markIfEmptied(rows: CellObject[][], { area, refreshesOnOpening }: Pivot): void {
  if (!refreshesOnOpening) return;
  const cells = rows
    .slice(area.top, area.bottom + 1)
    .flatMap((row) => row.slice(area.left, area.right + 1));
  if (cells.every(({ t }) => t === "z")) for (const cell of cells) cell.F = spelled(area);
}
