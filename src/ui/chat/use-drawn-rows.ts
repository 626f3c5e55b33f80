import { useEffect, useState } from "react";

/** Rows come and go so many at a time, so a long chat costs no more than a short one. */
const PAGE = 60;
/** Past so many, those at the far end make way. */
const MOST = 5 * PAGE;
/** A page of long replies would stop the tab if it were drawn at once. */
const ROWS_A_FRAME = 10;

type Range = readonly [first: number, end: number];

export interface DrawnRows {
  range: Range;
  hasEarlier: boolean;
  hasLater: boolean;
  /** Whether it moves on with the latest rows, or stays where it is. */
  follow(on: boolean): void;
  turn(pages: 1 | -1): void;
}

const pageBefore = (index: number): number => Math.max(0, Math.floor(index / PAGE - 1) * PAGE);

/** Which of `rows` to draw. When `revealed` changes, it is among them at once. */
export function useDrawnRows<Row>(rows: readonly Row[], revealed: Row | undefined): DrawnRows {
  const [kept, keep] = useState(Number.POSITIVE_INFINITY);
  const [drawn, setDrawn] = useState<Range>([-1, -1]);
  const [drawnFor, drawFor] = useState<Row>();
  if (revealed !== drawnFor) {
    drawFor(revealed);
    if (revealed) {
      const at = rows.indexOf(revealed);
      keep(pageBefore(at));
      if (at < drawn[0] || at >= drawn[1]) setDrawn([at, at]);
    }
  }
  const from = Math.min(kept, pageBefore(rows.length));
  const to = Math.min(from + MOST, rows.length);
  const before = drawn[1] >= from && drawn[0] <= to ? drawn : ([to, to] as const);
  const first = Math.max(from, before[0] - ROWS_A_FRAME);
  const end = Math.min(to, before[1] + ROWS_A_FRAME);
  useEffect(() => {
    const frame = requestAnimationFrame(() => setDrawn([first, end]));
    return () => cancelAnimationFrame(frame);
  }, [first, end]);

  return {
    range: [first, end],
    hasEarlier: from > 0,
    hasLater: to < rows.length,
    follow: (on) => keep(on ? Number.POSITIVE_INFINITY : from),
    turn(pages) {
      if (first === from && end === to) keep(from + pages * PAGE);
    },
  };
}
