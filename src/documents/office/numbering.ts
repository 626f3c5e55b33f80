// A file does not hold "4.2(a)". It is counted as the file is read, and other text refers to it.

import { BULLET } from "./blocks";
import { child, children, isOn, setting, type Xml } from "./xml";

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** `format` is Word's name for it. */
export function numeral(number: number, format = "decimal"): string {
  if (format === "none") return "";
  if (number < 1 || number > 4000) return String(number);
  if (format.startsWith("upper"))
    return numeral(number, format.replace("upper", "lower")).toUpperCase();
  if (format === "decimalZero") return String(number).padStart(2, "0");
  if (format === "lowerLetter")
    return String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  if (format !== "lowerRoman") return String(number);
  let rest = number;
  return ROMAN.map(([letters, value]) => {
    const times = Math.floor(rest / value);
    rest %= value;
    return letters.repeat(times);
  }).join("");
}

const withKey = (xml: Xml | undefined, name: string, key: string): Map<string | undefined, Xml> =>
  new Map(children(xml, name).map((each) => [each.attributes[key], each]));

export class Numbering {
  readonly #lists: Map<string | undefined, Xml>;
  readonly #schemes: Map<string | undefined, Xml>;
  /** Lists of one scheme count on from each other, unless one says to start again. */
  readonly #counts = new Map<Xml, number[]>();
  readonly #restarted = new Set<Xml>();

  constructor(xml: Xml | undefined) {
    this.#lists = withKey(xml, "num", "numId");
    this.#schemes = withKey(xml, "abstractNum", "abstractNumId");
  }

  /** Counts one more item. With no `level`, it has the one that names its `style`. */
  next(
    id: string | undefined,
    level: string | undefined,
    style: string | undefined,
  ): { marker: string; depth: number } | undefined {
    const list = this.#lists.get(id);
    const scheme = this.#schemeOf(list);
    if (!list || !scheme) return undefined;
    const [levels, overrides] = [
      withKey(scheme, "lvl", "ilvl"),
      withKey(list, "lvlOverride", "ilvl"),
    ];
    const styled = [...levels].find(([, each]) => style && setting(each, "pStyle") === style)?.[0];
    const depth = Math.min(8, Math.max(0, Number(level ?? styled) || 0));
    const levelAt = (at: number) => child(overrides.get(`${at}`), "lvl") ?? levels.get(`${at}`);
    const startAt = (at: number): number =>
      Number(
        setting(overrides.get(`${at}`), "startOverride") ?? setting(levelAt(at), "start") ?? 0,
      );

    const counts = this.#counts.get(scheme) ?? [];
    this.#counts.set(scheme, counts);
    const override = overrides.get(`${depth}`);
    if (override && child(override, "startOverride") && !this.#restarted.has(override)) {
      this.#restarted.add(override);
      delete counts[depth];
    }
    for (let at = 0; at < depth; at++) counts[at] ??= startAt(at);
    counts[depth] = (counts[depth] ?? startAt(depth) - 1) + 1;
    for (let at = depth + 1; at < counts.length; at++)
      if (depth < Number(setting(levelAt(at), "lvlRestart") ?? at)) delete counts[at];

    const own = levelAt(depth);
    if (setting(own, "numFmt") === "bullet") return { marker: BULLET, depth };
    const marker = (setting(own, "lvlText") ?? "").replace(/%(\d)/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const format = isOn(child(own, "isLgl")) ? "decimal" : setting(levelAt(at), "numFmt");
      return numeral(counts[at] ?? startAt(at), format);
    });
    return { marker, depth };
  }

  #schemeOf(list: Xml | undefined): Xml | undefined {
    const scheme = this.#schemes.get(setting(list, "abstractNumId"));
    const style = setting(scheme, "numStyleLink");
    if (!style) return scheme;
    return [...this.#schemes.values()].find((each) => setting(each, "styleLink") === style);
  }
}
