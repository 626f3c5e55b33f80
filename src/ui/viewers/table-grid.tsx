import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Outline, Part, Range, ShownRow, Sort, TableCalls } from "../../tables/protocol";
import { Label, useLabel } from "../labels";
import { CellBar, moved, type Spot } from "./cell-bar";

const ROW_HEIGHT = 28;
/** Browsers cap an element's height, Firefox at about 17 million pixels. Past this, a pixel stands for more. */
const MAX_HEIGHT = 8_000_000;
/** A little more than a digit takes in Inter or DejaVu Sans, which are wide fonts. */
const CHARACTER_WIDTH = 8.5;
const [MIN_WIDTH, MAX_WIDTH] = [64, 320];
const SPARE_ROWS = 12;
const SPARE_COLUMNS = 2;

interface Props {
  path: string;
  outline: Outline;
  show: TableCalls["show"];
}

/** Draws only the cells in view, which it asks the worker for. */
export function TableGrid({
  path,
  outline: { columns, rowCount, isSheet },
  show,
}: Props): ReactNode {
  const label = useLabel();
  const scroller = useRef<HTMLElement>(null);
  const [view, setView] = useState({ top: 0, left: 0, width: 0, height: 0 });
  const [sort, setSort] = useState<Sort>();
  const [chosen, setChosen] = useState<Spot>();

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => {
      const { scrollTop, scrollLeft, clientWidth, clientHeight } = element;
      setView({ top: scrollTop, left: scrollLeft, width: clientWidth, height: clientHeight });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, []);

  const numberWidth = Math.ceil(String(rowCount).length * CHARACTER_WIDTH) + 24;
  const edges = useMemo(() => columnEdges(columns), [columns]);
  const edge = (column: number) => edges[column] ?? 0;
  const columnAt = (x: number) => edges.findLastIndex((edge) => edge <= x);
  const left = Math.max(0, columnAt(view.left) - SPARE_COLUMNS);
  const right = Math.min(columns.length, columnAt(view.left + view.width) + 1 + SPARE_COLUMNS);

  const fullHeight = (rowCount + 1) * ROW_HEIGHT;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const progress = Math.min(1, Math.max(0, view.top / Math.max(1, height - view.height)));
  const top = Math.round(view.top + progress * (fullHeight - height));
  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
  const end = Math.min(rowCount, Math.ceil((top + view.height) / ROW_HEIGHT) + SPARE_ROWS);

  const part = useMemo<Part>(
    () => ({ rows: [first, end], columns: [left, right], sort }),
    [first, end, left, right, sort],
  );
  const shown = useRows(show, part);
  const isSorting = shown !== undefined && shown.part.sort !== sort;

  function sortBy(column: number): void {
    if (sort?.column !== column) setSort({ column, descending: false });
    else setSort(sort.descending ? undefined : { column, descending: true });
    setChosen(undefined);
    scroller.current?.scrollTo({ top: 0 });
  }

  /** In a sheet, the keys move from cell to cell. Elsewhere they scroll. */
  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.max(1, Math.floor(view.height / ROW_HEIGHT) - 1);
    const next = moved(chosen, event, { rows: rowCount, columns: columns.length, page });
    if (!next || event.target !== scroller.current) return;
    event.preventDefault();
    setChosen(next);
    const within = (now: number, least: number, most: number) =>
      Math.min(most, Math.max(least, now));
    const y = next.row * ROW_HEIGHT;
    scroller.current?.scrollTo({
      top:
        within(top, y + 2 * ROW_HEIGHT - view.height, y) *
        Math.min(1, (height - view.height) / (fullHeight - view.height) || 1),
      left: within(view.left, numberWidth + edge(next.column + 1) - view.width, edge(next.column)),
    });
  }

  const inView = indexes([left, right]);
  const place = (column: number) => ({
    "aria-colindex": column + 2,
    "data-type": columns[column]?.type,
    style: { left: numberWidth + edge(column), width: edge(column + 1) - edge(column) },
  });
  const grid = (
    <section
      onKeyDown={isSheet ? onKeyDown : undefined}
      ref={scroller}
      className="table-grid"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      tabIndex={0}
      aria-label={label(`Rows of ${path}`)}
    >
      <table
        aria-label={path}
        aria-rowcount={rowCount + 1}
        aria-colcount={columns.length + 1}
        aria-busy={isSorting || !shown}
        style={{
          height,
          width: numberWidth + edge(columns.length),
          lineHeight: `${ROW_HEIGHT - 1}px`,
        }}
      >
        <thead>
          <tr aria-rowindex={1} style={{ height: ROW_HEIGHT }}>
            <th scope="col" aria-colindex={1} style={{ width: numberWidth }}>
              <span className="visually-hidden">
                <Label>Row</Label>
              </span>
            </th>
            {inView.map((column) => {
              const direction = sort?.descending ? "descending" : "ascending";
              const sorted = sort?.column === column ? direction : undefined;
              const { name, type } = columns[column] ?? {};
              return (
                <th key={column} scope="col" aria-sort={sorted} {...place(column)}>
                  <button
                    type="button"
                    title={`${name} (${type && label(type)})`}
                    onClick={() => sortBy(column)}
                  >
                    <span>{name}</span>
                    {sorted && (sort?.descending ? <ArrowDown /> : <ArrowUp />)}
                  </button>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {indexes([first, end]).map((index) => {
            const row = shown?.rows[index - shown.part.rows[0]];
            const y = (index + 1) * ROW_HEIGHT - top + view.top;
            return (
              <tr key={index} aria-rowindex={index + 2} style={{ top: y, height: ROW_HEIGHT }}>
                <td aria-colindex={1} style={{ width: numberWidth }}>
                  {row?.number}
                </td>
                {inView.map((column) => {
                  const cell = shown && row?.cells[column - shown.part.columns[0]];
                  return (
                    // biome-ignore lint/a11y/useKeyWithClickEvents: the grid has the keys
                    <td
                      key={column}
                      title={cell?.formula ?? cell?.text}
                      data-formula={cell?.formula ? "" : undefined}
                      data-chosen={
                        chosen?.row === index && chosen.column === column ? "" : undefined
                      }
                      onClick={isSheet ? () => setChosen({ row: index, column }) : undefined}
                      {...place(column)}
                    >
                      {cell?.isNotCalculated ? (
                        <i>
                          <Label>Not calculated</Label>
                        </i>
                      ) : (
                        cell?.text
                      )}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
  return (
    <>
      {isSheet && <CellBar show={show} spot={chosen} sort={sort} />}
      {grid}
    </>
  );
}

const indexes = ([start, end]: Range): number[] =>
  Array.from({ length: end - start }, (_, index) => start + index);

/** Where each column starts, and last where the table ends. */
function columnEdges(columns: Outline["columns"]): number[] {
  const edges = [0];
  let x = 0;
  for (const { name, length } of columns) {
    // The name shares its room with an arrow.
    const wanted = Math.ceil(Math.max(name.length + 2, length) * CHARACTER_WIDTH) + 24;
    x += Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, wanted));
    edges.push(x);
  }
  return edges;
}

/** The last part that has arrived. */
function useRows(show: TableCalls["show"], part: Part) {
  const [shown, setShown] = useState<{ part: Part; rows: ShownRow[] }>();
  useEffect(() => {
    // It fails only when the worker is ended, and this grid with it.
    show(part).then(
      (rows) => setShown({ part, rows }),
      () => {},
    );
  }, [show, part]);
  return shown;
}
