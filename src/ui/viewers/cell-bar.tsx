import { type ReactNode, useEffect, useRef, useState } from "react";
import type { GridCell, Sort, TableCalls } from "../../tables/protocol";
import { useStyles } from "../figures/use-styles";
import { Label } from "../labels";
import STYLES from "./cell-bar.css?inline";

/** A cell of the grid, as it is sorted. */
export interface Spot {
  row: number;
  column: number;
}

interface Props {
  show: TableCalls["show"];
  spot?: Spot;
  sort?: Sort;
}

/** What the chosen cell holds. It asks for the cell itself, which may have scrolled out of view. */
export function CellBar({ show, spot, sort }: Props): ReactNode {
  const bar = useRef<HTMLDivElement>(null);
  useStyles(bar, STYLES);
  const [cell, setCell] = useState<GridCell>();
  useEffect(() => {
    if (!spot) return setCell(undefined);
    const { row, column } = spot;
    // It fails only when the worker is ended, and this bar with it.
    show({ rows: [row, row + 1], columns: [column, column + 1], sort }).then(
      ([found]) => setCell(found?.cells[0]),
      () => {},
    );
  }, [show, spot, sort]);

  return (
    <div ref={bar} className="cell-bar" aria-live="polite" aria-atomic>
      {cell ? (
        <>
          <b>{cell.place}</b> <code>{cell.formula ?? cell.value ?? cell.text}</code>{" "}
          {(cell.formula || cell.isNotCalculated) && (
            <span className="note">
              {cell.isNotCalculated ? (
                <Label>Not calculated</Label>
              ) : (
                (cell.value ?? cell.text).slice(0, 24)
              )}
            </span>
          )}
        </>
      ) : (
        <span className="note">
          <Label>Choose a cell to see its value or formula.</Label>
        </span>
      )}
    </div>
  );
}

/** Where a key leads. Nothing, if it is not one that moves. */
export function moved(
  from: Spot | undefined,
  { key, ctrlKey, metaKey, altKey }: Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey">,
  { rows, columns, page }: Record<"rows" | "columns" | "page", number>,
): Spot | undefined {
  const far = ctrlKey || metaKey ? rows : 0;
  const steps: Record<string, [down: number, across: number]> = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    PageUp: [-page, 0],
    PageDown: [page, 0],
    Home: [-far, -columns],
    End: [far, columns],
  };
  const step = steps[key];
  if (!step || altKey || rows === 0) return undefined;
  if (!from && key.startsWith("Arrow")) return { row: 0, column: 0 };
  const within = (index: number, count: number) => Math.min(count - 1, Math.max(0, index));
  const { row = 0, column = 0 } = from ?? {};
  return { row: within(row + step[0], rows), column: within(column + step[1], columns) };
}
