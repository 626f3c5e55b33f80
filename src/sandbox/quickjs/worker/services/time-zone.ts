import { type Span, ZONE_BLOCK_MS, type ZoneCalls } from "../../service-calls";
import type { Handlers } from "../../system-calls";
import { asInteger } from "../guest-error";
import { asShortText } from "./arguments";

const DAY_MS = 86_400_000;
const MAX_TIME = 8.64e15;
const MAX_TEXT_LENGTH = 10_000;
const ISO_DAY = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$/;
const NAMES_ZONE = /(\b|\d)(Z|UTC?|GMT|[ECMP][SD]T)\b|:\d\d(\.\d+)?\s*([AP]M)?\s*[+-]\d/i;

/** A format is slow to make, and holds native memory. */
let latest: { timeZone: string; timeZoneName: string; format: Intl.DateTimeFormat } | undefined;

export const zoneCalls: Handlers<ZoneCalls> = {
  zoneSpans(zone, block) {
    const read = zone === null ? browserOffset : namedOffset(zone);
    const offsetAt = (time: number) =>
      read(new Date(Math.max(-MAX_TIME, Math.min(time, MAX_TIME))));
    const start = asInteger(asInteger(block) * ZONE_BLOCK_MS);
    let last: Span = { start, offset: offsetAt(start) };
    const spans = [last];
    // No zone has changed its clocks twice in a day.
    for (let day = start; day < start + ZONE_BLOCK_MS; day += DAY_MS) {
      const offset = offsetAt(day + DAY_MS);
      if (offset === last.offset) continue;
      last = { start: firstWhen((time) => offsetAt(time) === offset, day, day + DAY_MS), offset };
      spans.push(last);
    }
    return spans;
  },

  zoneTitle(zone, time) {
    const date = new Date(asInteger(time));
    if (zone !== null) return titleIn(formatFor(zone, "long"), date);
    return /\((.*)\)/.exec(date.toTimeString())?.[1] ?? "";
  },

  parseDate(zone, given) {
    const text = asShortText(given, MAX_TEXT_LENGTH);
    const isWall = zone !== null && !ISO_DAY.test(text) && !NAMES_ZONE.test(text);
    const asUtc = /\dT\d/i.test(text) ? "Z" : " GMT";
    return { time: String(Date.parse(isWall ? text + asUtc : text)), isWall };
  },
};

/** Not `getTimezoneOffset`, which drops the seconds that old offsets have. */
function browserOffset(date: Date): number {
  const days = ((date.getDay() - date.getUTCDay() + 8) % 7) - 1;
  const hours = 24 * days + date.getHours() - date.getUTCHours();
  const minutes = 60 * hours + date.getMinutes() - date.getUTCMinutes();
  return 1000 * (60 * minutes + date.getSeconds() - date.getUTCSeconds());
}

function namedOffset(zone: unknown): (date: Date) => number {
  const format = formatFor(zone, "longOffset");
  return (date) => {
    const title = titleIn(format, date);
    const [hours = 0, minutes = 0, seconds = 0] = title.match(/\d+/g)?.map(Number) ?? [];
    return (title.includes("-") ? -1000 : 1000) * (3600 * hours + 60 * minutes + seconds);
  };
}

function formatFor(zone: unknown, timeZoneName: "long" | "longOffset"): Intl.DateTimeFormat {
  const timeZone = asShortText(zone, 100);
  if (latest?.timeZone !== timeZone || latest.timeZoneName !== timeZoneName) {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName });
    latest = { timeZone, timeZoneName, format };
  }
  return latest.format;
}

const titleIn = (format: Intl.DateTimeFormat, date: Date): string =>
  format.formatToParts(date).find(({ type }) => type === "timeZoneName")?.value ?? "";

/** It is false at `low`, and true at `high`. */
function firstWhen(holds: (time: number) => boolean, low: number, high: number): number {
  if (high - low === 1) return high;
  const middle = low + Math.floor((high - low) / 2);
  return holds(middle) ? firstWhen(holds, low, middle) : firstWhen(holds, middle, high);
}
