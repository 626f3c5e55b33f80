import { unsupported } from "../system/endings";

export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;

export interface Zone {
  /** How far its clocks are ahead of UTC at a time, in ms. */
  offset(time: number): number;
  name(time: number): string;
}

export const fixedZone = (offset: number): Zone => ({ offset: () => offset, name: () => "UTC" });

/** Each knows the abbreviations of its own part of the world. */
const LOCALES = ["en-US", "en-GB", "en-AU", "en-IN", "en-NZ", "en-ZA", "en-HK", "en-SG", "ja-JP"];

/** The zone that TZ names, or else the browser's. */
export function zoneOf(timeZone: string | undefined): Zone {
  if (timeZone !== undefined && /^(|UTC0?|Z)$/.test(timeZone)) return fixedZone(0);
  function part(locale: string, timeZoneName: "short" | "longOffset", time: number): string {
    const parts = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName }).formatToParts(time);
    return parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
  }
  // Intl takes some abbreviations and offsets that the C library reads in another way.
  const known = timeZone === undefined || /^[A-Z][a-z]|^US\/|^(GMT|CET|EET|EST)$/.test(timeZone);
  if (!known) throw unsupported(`TZ=${timeZone}`, "Use a name such as Europe/Berlin.");
  return {
    offset: (time) => readOffset(part("en-US", "longOffset", time).slice(3)),
    name(time) {
      const name = LOCALES.map((locale) => part(locale, "short", time)).find(
        (each) => !/\d/.test(each),
      );
      return name ?? part("en-US", "longOffset", time).replace(/GMT|:00$|:/g, "");
    },
  };
}

/** Such as +02:00, -0500 or +2, in ms. */
export function readOffset(text: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] =
    /^([-+])(\d\d?)(?::?(\d\d))?(?::(\d\d))?$/.exec(text) ?? [];
  return (
    (sign === "-" ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))
  );
}

/** When the zone's clocks show a reading, which is given as if in UTC. They may skip it. */
export function timeAt(reading: number, zone: Zone): number | undefined {
  const guess = reading - zone.offset(reading);
  return [guess, reading - zone.offset(guess)].find((time) => time + zone.offset(time) === reading);
}
