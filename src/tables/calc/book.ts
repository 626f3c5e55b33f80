// A workbook as its formulas see it: every cell by its place.
import { utils } from "@e965/xlsx";
import type { Cell, Workbook } from "../workbook";
import type { Pivot } from "../xlsx-pivots";
import { type Bounds, boundsOf, MAX_COLUMNS, MAX_ROWS } from "./tokens";

/** All count from 0. */
export interface Place {
  sheet: number;
  r: number;
  c: number;
}

export interface Area extends Bounds {
  sheet: number;
}

export interface Formula extends Place {
  text: string;
  /** The cells that hold its results. Only an array formula has several. */
  fills: Area;
  isArray: boolean;
  /** A pivot table counts as a formula that reads its source, and that is never calculated. */
  pivot?: Pivot;
}

export const keyOf = ({ sheet, r, c }: Place): number => (sheet * MAX_ROWS + r) * MAX_COLUMNS + c;

export const areaAt = ({ sheet, r, c }: Place): Area => ({
  sheet,
  top: r,
  left: c,
  bottom: r,
  right: c,
});

export const cornerOf = ({ sheet, top, left }: Area): Place => ({ sheet, r: top, c: left });

export const sizeOf = ({ top, left, bottom, right }: Bounds): number =>
  Math.max(0, bottom - top + 1) * Math.max(0, right - left + 1);

export const holds = ({ top, left, bottom, right }: Bounds, { r, c }: Place): boolean =>
  r >= top && r <= bottom && c >= left && c <= right;

export const overlap = (a: Area, b: Area): boolean =>
  a.sheet === b.sheet &&
  a.top <= b.bottom &&
  b.top <= a.bottom &&
  a.left <= b.right &&
  b.left <= a.right;

export function* placesIn({ sheet, top, left, bottom, right }: Area): Generator<Place> {
  for (let r = top; r <= bottom; r++) for (let c = left; c <= right; c++) yield { sheet, r, c };
}

export class Book {
  readonly sheets: ReturnType<Workbook["read"]>[];
  readonly formulas: Formula[] = [];
  /** Of the longest and the widest sheet. */
  height = 1;
  width = 1;

  /** Throws if a sheet is damaged. */
  constructor(readonly workbook: Workbook) {
    this.sheets = workbook.sheets.map((_, sheet) => workbook.read(sheet));
    for (const [sheet, { rows }] of this.sheets.entries()) {
      this.height = Math.max(this.height, rows.length);
      rows.forEach((row, r) => {
        this.width = Math.max(this.width, row.length);
        row.forEach(({ f, F }, c) => {
          if (!f) return;
          const fills = { ...areaAt({ sheet, r, c }), ...boundsOf(F ?? "") };
          this.formulas.push({ sheet, r, c, text: f, fills, isArray: F !== undefined });
        });
      });
    }
    for (const pivot of workbook.pivots.filter(({ source }) => source)) {
      const { area: fills, source } = pivot;
      const text = `PIVOT(${source})`;
      this.formulas.push({ ...cornerOf(fills), text, fills, isArray: true, pivot });
    }
  }

  hasNoResult(formula: Formula): boolean {
    if (!formula.pivot) return this.cell(formula)?.t === "z";
    const cells = Array.from(placesIn(this.used(formula.fills)), (place) => this.cell(place));
    return formula.pivot.refreshesOnOpening && cells.every((cell) => !cell || cell.t === "z");
  }

  cell({ sheet, r, c }: Place): Cell | undefined {
    return this.sheets[sheet]?.rows[r]?.[c];
  }

  /** -1 for a sheet that is not there. */
  sheetNamed(name: string): number {
    return this.workbook.sheets.findIndex((each) => each.name.toLowerCase() === name.toLowerCase());
  }

  /** Without the rows and columns that no sheet uses. */
  used(area: Area): Area {
    const bottom = Math.min(area.bottom, this.height - 1);
    return { ...area, bottom, right: Math.min(area.right, this.width - 1) };
  }

  /** Such as Orders!B2 or 'Q1 sales'!B2. */
  address({ sheet, r, c }: Place): string {
    return `${sheetPrefix(this.workbook.sheets[sheet]?.name ?? "")}!${utils.encode_cell({ r, c })}`;
  }
}

/** A sheet's name, in quotes if a formula needs them. */
export function sheetPrefix(name: string): string {
  const isCell = boundsOf(name) || /^(R\d*)?(C\d*)?$/i.test(name);
  return /^[\p{L}_][\p{L}\d_]*$/u.test(name) && !isCell ? name : `'${name.replaceAll("'", "''")}'`;
}
