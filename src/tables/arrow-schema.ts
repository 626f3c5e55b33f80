// Parquet has no type for a zone or a duration. pyarrow, pandas and Polars add Arrow's schema, which
// has. It is a FlatBuffer, laid out as Message.fbs and Schema.fbs in Arrow's source say.
import { quoted } from "./table";

const [TIMESTAMP, DURATION] = [10, 18];
const UNITS = ["seconds", "milliseconds", "microseconds", "nanoseconds"];

function read(bytes: Uint8Array): [name: string, remark: string][] {
  const view = new DataView(bytes.buffer);
  const follow = (at: number) => at + view.getUint32(at, true);
  /** Where a table's field is, or 0. */
  function field(table: number, index: number): number {
    const offsets = table - view.getInt32(table, true);
    const slot = 4 + 2 * index;
    const offset = slot < view.getUint16(offsets, true) ? view.getUint16(offsets + slot, true) : 0;
    return offset && table + offset;
  }
  function text(at: number): string {
    const start = at && follow(at) + 4;
    const length = at && view.getUint32(start - 4, true);
    return new TextDecoder().decode(bytes.subarray(start, start + length));
  }

  const message = follow(view.getInt32(0, true) === -1 ? 8 : 4);
  const list = follow(field(follow(field(message, 2)), 1));
  const remarks: [string, string][] = [];
  for (let index = 0; index < view.getUint32(list, true); index++) {
    const column = follow(list + 4 + 4 * index);
    const [name, kind] = [text(field(column, 0)), bytes[field(column, 2)]];
    const type = follow(field(column, 3));
    const zone = kind === TIMESTAMP ? text(field(type, 1)) : "";
    if (!/^(|UTC|\+00:00)$/.test(zone))
      remarks.push([name, `the times are given in UTC. Their zone was ${quoted(zone)}.`]);
    if (kind === DURATION)
      remarks.push([
        name,
        `durations in ${UNITS[field(type, 0) ? Number(bytes[field(type, 0)]) : 1]}.`,
      ]);
  }
  return remarks;
}

/** By column, what its values do not show. The rows can be read without it. */
export function arrowRemarks(base64 = ""): Map<string, string> {
  try {
    return new Map(read(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))));
  } catch {
    return new Map();
  }
}
