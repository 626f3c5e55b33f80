import { Bookmark } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Branch, Point } from "../../log/fork-tree";
import { Label, useLabel } from "../labels";
import { describePoint, isHead } from "./describe-point";

const ROW_PX = 30;
const LANE_PX = 18;
/** Deeper branches share the last lane, so that their words stay in sight. */
const MAX_LANE = 8;
/** Only the rows near the viewport are drawn. */
const ROWS_DRAWN = 90;

interface Row {
  point: Point;
  lane: number;
  /** For each lane up to its own, whether the line goes on below this row. */
  onward: boolean[];
}

/** A branch is drawn, one lane further in, just under the point that it leaves from. */
function rowsOf(branch: Branch, outer: boolean[], rows: Row[] = []): Row[] {
  const lane = Math.min(outer.length, MAX_LANE);
  for (const point of branch.points) {
    const more = point !== branch.points.at(-1);
    const lanes = (goesOn: boolean): boolean[] => [...outer.slice(0, lane), goesOn];
    rows.push({ point, lane, onward: lanes(more || point.branches.length > 0) });
    const inOrder = point.branches.toSorted((a, b) => began(a) - began(b));
    for (const child of inOrder) rowsOf(child, lanes(more || child !== inOrder.at(-1)), rows);
  }
  return rows;
}

const began = ({ points, undone }: Branch): number => points[undone ? 1 : 0]?.event.time ?? 0;

interface Props {
  root: Branch;
  selected: Point;
  /** Where the open conversation is. */
  now?: Point;
  /** What the selected point is being compared with. */
  pinned?: Point;
  onSelect(point: Point): void;
}

export function Graph({ root, selected, now, pinned, onSelect }: Props): ReactNode {
  const label = useLabel();
  const rows = useMemo(() => rowsOf(root, []), [root]);
  const index = rows.findIndex(({ point }) => point === selected);
  const viewport = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const id = useId();

  useEffect(() => {
    const reveal = (): void => {
      const { scrollTop = 0, clientHeight = 0 } = viewport.current ?? {};
      const [highest, lowest] = [(index + 2) * ROW_PX - clientHeight, (index - 1) * ROW_PX];
      viewport.current?.scrollTo({ top: Math.min(lowest, Math.max(highest, scrollTop)) });
    };
    // The dialog around it has no size until it has been shown.
    const frame = requestAnimationFrame(reveal);
    return () => cancelAnimationFrame(frame);
  }, [index]);

  function onKeyDown(event: KeyboardEvent): void {
    const moves: Record<string, number> = {
      ArrowUp: index - 1,
      ArrowDown: index + 1,
      PageUp: index - 10,
      PageDown: index + 10,
      Home: 0,
      End: rows.length - 1,
    };
    const to = moves[event.key];
    if (to === undefined) return;
    event.preventDefault();
    onSelect((rows[Math.max(0, Math.min(rows.length - 1, to))] as Row).point);
  }

  const first = Math.max(0, topRow - ROWS_DRAWN / 6);
  const drawn = [...rows.entries()].filter(
    ([at]) => at === index || (at >= first && at < first + ROWS_DRAWN),
  );
  return (
    <div
      ref={viewport}
      className="graph"
      role="listbox"
      aria-label={label("Points")}
      aria-activedescendant={`${id}-${index}`}
      tabIndex={0}
      data-first
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_PX))}
    >
      <div style={{ height: rows.length * ROW_PX }} role="presentation">
        {drawn.map(([at, row]) => {
          const { point } = row;
          const { icon: Icon, title } = describePoint(point, label);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
            <div
              key={point.key}
              id={`${id}-${at}`}
              role="option"
              aria-selected={point === selected}
              aria-posinset={at + 1}
              aria-setsize={rows.length}
              data-head={isHead(point)}
              data-undone={point.branch.undone}
              style={{ top: at * ROW_PX, height: ROW_PX }}
              onClick={() => onSelect(point)}
            >
              <Lanes {...row} />
              <Icon />
              <span className="file-name">{title}</span>
              {[...new Set(point.names.map(({ name }) => name))].map((name) => (
                <span key={name} className="badge name">
                  <Bookmark />
                  {name}
                </span>
              ))}
              {point === pinned && (
                <span className="badge">
                  <Label>Compared</Label>
                </span>
              )}
              {point === now && (
                <span className="badge now">
                  <Label>Now</Label>
                </span>
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Lanes({ point, lane, onward }: Row): ReactNode {
  const x = (at: number): number => (at + 0.5) * LANE_PX;
  const middle = ROW_PX / 2;
  const lines = onward.map((goesOn, at) =>
    goesOn ? `M${x(at)} ${at === lane ? middle : 0}V${ROW_PX}` : "",
  );
  if (!isHead(point)) lines.push(`M${x(lane)} 0V${middle}`);
  else if (lane > 0) lines.push(`M${x(lane - 1)} 0Q${x(lane - 1)} ${middle} ${x(lane)} ${middle}`);
  return (
    <svg className="lanes" width={(lane + 1) * LANE_PX} height={ROW_PX} aria-hidden="true">
      <path d={lines.join("")} />
      <circle cx={x(lane)} cy={middle} r={isHead(point) ? 4 : 3} />
    </svg>
  );
}
