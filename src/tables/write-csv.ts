import Papa from "papaparse";
import { guarded } from "./formulas";
import type { Grid } from "./grid";
import { isInexact } from "./numbers";
import type { WriteOptions } from "./options";
import { counted, listed, textOf, type Value, type Written } from "./table";

export interface CsvStyle extends Pick<WriteOptions, "delimiter" | "decimal" | "bom"> {
  newline?: string;
}

export function writeCsv(grid: Grid, style: CsvStyle): Written {
  const { delimiter = ",", decimal = ".", newline = "\n", bom } = style;
  const changed: string[] = [];
  function toText(cell: Value): string {
    if (typeof cell === "number") {
      // In full, so large a number would read back as an id.
      return (isInexact(String(cell)) ? cell.toExponential() : String(cell)).replace(".", decimal);
    }
    const [text, safe] = [textOf(cell), guarded(textOf(cell))];
    if (safe !== text) changed.push(text);
    return safe;
  }
  const text = Papa.unparse(
    grid.map((row) => row.map(toText)),
    // A spreadsheet may split on another delimiter, and so start a cell in the middle of this one.
    {
      delimiter,
      newline,
      quotes: (cell: string) => /[,;\t|]/.test(cell) && !/^[-\d.,]+$/.test(cell),
    },
  );
  const note = `An apostrophe now guards ${counted(changed.length, "cell")} that a spreadsheet would run as a formula: ${listed(changed, 3)}. readTable removes it, and .xlsx needs none.`;
  return {
    bytes: new TextEncoder().encode(`${bom ? "\uFEFF" : ""}${text}${text && newline}`),
    notes: changed.length > 0 ? [note] : [],
  };
}
