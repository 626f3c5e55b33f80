// strftime, with GNU's flags.
import { unsupported } from "../system/endings";
import { DAY, MINUTE, type Zone } from "./zones";

export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
export const MONTHS =
  "January February March April May June July August September October November December".split(
    " ",
  );

export const SHORTHANDS: Record<string, string> = {
  c: "%a %b %e %T %Y",
  D: "%m/%d/%y",
  F: "%Y-%m-%d",
  h: "%b",
  n: "\n",
  R: "%H:%M",
  r: "%I:%M:%S %p",
  T: "%H:%M:%S",
  t: "\t",
  X: "%T",
  x: "%D",
};

export const dayOfYear = (date: Date): number =>
  Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY);

export function formatTime(template: string, time: number, zone: Zone): string {
  const offset = zone.offset(time);
  const date = new Date(Math.floor(time) + offset);
  const [year, month, hour] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCHours()];
  const weekday = date.getUTCDay();
  const sinceMonday = (weekday + 6) % 7;
  /** An ISO week belongs to the year of its Thursday. */
  const thursday = new Date(date.getTime() + (3 - sinceMonday) * DAY);
  const minutesAhead = Math.floor(Math.abs(offset) / MINUTE);
  const two = (value: number) => `${Math.floor(value)}`.padStart(2, "0");
  const ahead = `${offset < 0 ? "-" : "+"}${two(minutesAhead / 60)}:${two(minutesAhead % 60)}`;

  const numbers: Record<string, [value: number, width: number, filler?: string]> = {
    C: [Math.floor(year / 100), 2],
    d: [date.getUTCDate(), 2],
    e: [date.getUTCDate(), 2, " "],
    G: [thursday.getUTCFullYear(), 4],
    g: [thursday.getUTCFullYear() % 100, 2],
    H: [hour, 2],
    I: [hour % 12 || 12, 2],
    j: [dayOfYear(date) + 1, 3],
    k: [hour, 2, " "],
    l: [hour % 12 || 12, 2, " "],
    M: [date.getUTCMinutes(), 2],
    m: [month + 1, 2],
    q: [Math.floor(month / 3) + 1, 1],
    S: [date.getUTCSeconds(), 2],
    s: [Math.floor(time / 1000), 1],
    U: [Math.floor((dayOfYear(date) + 7 - weekday) / 7), 2],
    u: [sinceMonday + 1, 1],
    V: [Math.floor(dayOfYear(thursday) / 7) + 1, 2],
    W: [Math.floor((dayOfYear(date) + 7 - sinceMonday) / 7), 2],
    w: [weekday, 1],
    Y: [year, 4],
    y: [year % 100, 2],
  };
  const words: Record<string, string | undefined> = {
    A: WEEKDAYS[weekday],
    a: WEEKDAYS[weekday]?.slice(0, 3),
    B: MONTHS[month],
    b: MONTHS[month]?.slice(0, 3),
    P: hour < 12 ? "am" : "pm",
    p: hour < 12 ? "AM" : "PM",
    z: ahead.replace(":", ""),
    ":z": ahead,
    "%": "%",
  };

  return template.replace(/%([-_0^]?)(\d*)(:?.)/gs, (whole, flag, width, letter) => {
    if (letter === "N")
      return `${date.getUTCMilliseconds()}`
        .padStart(3, "0")
        .padEnd(9, "0")
        .slice(0, width || 9);
    const [number, shorthand] = [numbers[letter], SHORTHANDS[letter]];
    if (number) {
      const filler = flag === "_" ? " " : flag === "0" ? "0" : (number[2] ?? "0");
      return `${number[0]}`.padStart(flag === "-" ? 0 : Number(width || number[1]), filler);
    }
    const text = shorthand
      ? formatTime(shorthand, time, zone)
      : letter === "Z"
        ? zone.name(time)
        : words[letter];
    if (text === undefined) throw unsupported(`the format ${whole}`);
    return (flag === "^" ? text.toUpperCase() : text).padStart(Number(width));
  });
}
