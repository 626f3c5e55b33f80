import type { Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { operandsOf, readOptions } from "../system/options";
import { formatTime } from "../time/format";
import { readTime } from "../time/parse";
import { zoneOf } from "../time/zones";

const ISO = new Map([
  ["date", "%F"],
  ["hours", "%FT%H%:z"],
  ["minutes", "%FT%R%:z"],
  ["seconds", "%FT%T%:z"],
]);

export const date: Tool = async (call) => {
  const options = readOptions(
    call.args,
    "d|date= f|file= u|utc|universal I|iso-8601? R|rfc-email rfc-3339=",
  );
  const [operand = "+%a %b %e %T %Z %Y"] = operandsOf(options, 0, 1);
  if (!operand.startsWith("+")) throw new Error(`invalid date '${operand}'`);
  let template = options.has("R") ? "%a, %d %b %Y %T %z" : operand.slice(1);
  const precision = options.get("I") ?? options.get("rfc-3339");
  if (precision !== undefined) {
    const [, found] = [...ISO].find(([name]) => name.startsWith(precision)) ?? [];
    if (!found) throw unsupported(`'${precision}'`, "Give a format, as in +%FT%T.%N.");
    template = options.has("I") ? found : found.replace("T", " ");
  }
  const zone = zoneOf(options.has("u") ? "UTC" : call.env.TZ);
  const texts = options.has("f")
    ? await call.allLines(...options.all("f"))
    : [options.get("d") ?? "now"];
  await call.each(texts, (text) =>
    call.printLines([formatTime(template, readTime(text, Date.now(), zone), zone)]),
  );
};
