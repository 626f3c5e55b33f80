import type { View } from "vega";
import { isJsonObject } from "../log/events";
import type { Chart } from "./chart";

const MAX_ITEMS = 50_000;

/** The parts of Vega's scene graph that are used here. */
interface Mark {
  role?: string;
  marktype: string;
  items: Item[];
}

interface Item {
  x?: number;
  y?: number;
  startAngle?: number;
  endAngle?: number;
  innerRadius?: number;
  outerRadius?: number;
  /** False for a gap in a line. */
  defined?: boolean;
  bounds: Box;
  tooltip?: unknown;
  description?: string;
  items?: Mark[];
}

type Box = Record<"x1" | "y1" | "x2" | "y2", number>;

/** Where each mark of the data is, or undefined if there is none. Throws if there are too many. */
export function spotsIn(view: View): Chart["spots"] | undefined {
  const spots: Chart["spots"] = [];
  let count = 0;

  function visit({ role, marktype, items }: Mark, left: number, top: number): void {
    for (const item of items) {
      for (const inner of item.items ?? []) visit(inner, left + (item.x ?? 0), top + (item.y ?? 0));
      if (role !== "mark" || marktype === "group" || item.defined === false) continue;
      if (++count > MAX_ITEMS)
        throw new Error(
          `It has over ${MAX_ITEMS.toLocaleString("en")} marks. Aggregate or sample the data.`,
        );
      const { x1, y1, x2, y2 } = boxOf(item, marktype);
      const text = textOf(item);
      if (text) spots.push({ x1: x1 + left, y1: y1 + top, x2: x2 + left, y2: y2 + top, text });
    }
  }

  const [x, y] = view.origin();
  const padding = view.padding() as { left: number; top: number };
  visit((view.scenegraph() as unknown as { root: Mark }).root, x + padding.left, y + padding.top);
  return count > 0 ? spots : undefined;
}

/** The bounds of a line's point are the whole line's, and those of slices overlap. */
function boxOf(item: Item, marktype: string): Box {
  const { x = 0, y = 0, startAngle = 0, endAngle = 0, innerRadius = 0, outerRadius = 0 } = item;
  const point = (x: number, y: number): Box => ({ x1: x, y1: y, x2: x, y2: y });
  if (/line|area|trail/.test(marktype)) return point(x, y);
  if (marktype !== "arc") return item.bounds;
  const [angle, radius] = [(startAngle + endAngle) / 2, (innerRadius + 2 * outerRadius) / 3];
  return point(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
}

function textOf({ tooltip, description = "" }: Item): string {
  if (isJsonObject(tooltip))
    return Object.entries(tooltip)
      .map((entry) => entry.join(": "))
      .join("\n");
  return tooltip ? String(tooltip) : description.replaceAll("; ", "\n");
}
