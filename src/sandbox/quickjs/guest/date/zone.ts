// QuickJS knows offsets only to the minute, and looks one up as if a local time were UTC.
import { type Span, ZONE_BLOCK_MS } from "../../service-calls";
import { service } from "../service";

declare function require(name: "node:internal/zone-spans"): Map<number, Span[]>;

const DAY_MS = 86_400_000;
/** By block. The runtime empties it for each run, as the browser may have moved. */
const known = require("node:internal/zone-spans");
let knownZone: string | null = null;

/** Null for the browser's own. */
export const zoneName = (): string | null => process.env.TZ || null;

/** How many milliseconds the clocks are ahead of UTC at a time. */
export function offsetAt(time: number): number {
  if (Number.isNaN(time)) return time;
  const zone = zoneName();
  if (zone !== knownZone) known.clear();
  knownZone = zone;
  const block = Math.floor(time / ZONE_BLOCK_MS);
  let spans = known.get(block);
  if (!spans) {
    spans = service("zoneSpans", zone, block);
    known.set(block, spans);
  }
  for (let index = spans.length - 1; ; index--) {
    const span = spans[index];
    if (!span || span.start <= time) return span?.offset ?? NaN;
  }
}

/** The time at which the clocks show what UTC's do at `wall`. The earlier offset reads a skipped or repeated hour. */
export function fromWall(wall: number): number {
  const before = offsetAt(wall - DAY_MS);
  if (offsetAt(wall - before) === before) return wall - before;
  const after = offsetAt(wall + DAY_MS);
  return offsetAt(wall - after) === after ? wall - after : wall - before;
}
