// Pictures, charts, diagrams and equations, which Word files and slides write alike.

import { aside, type Block, notice, plain } from "./blocks";
import type { PackagePart } from "./package";
import { child, children, find, isOn, setting, wordsIn, type Xml } from "./xml";

export const GRAPHICS: string[] = ["blip", "imagedata", "chart", "relIds", "OLEObject", "oleObj"];

/** `graphic` is one of `GRAPHICS`. */
export function graphicBlocks(graphic: Xml, part: PackagePart, description = ""): Block[] {
  const { embed, link, id, dm, ProgID, progId } = graphic.attributes;
  if (graphic.name === "chart") return chart(part.follow(id)?.read());
  if (graphic.name === "relIds") {
    const points = find(part.follow(dm)?.read(), "p").map(wordsIn).filter(Boolean);
    return points.length > 0 ? aside("Diagram", points.map(plain)) : [notice("Diagram")];
  }
  if (/^ole/i.test(graphic.name)) return [notice("Embedded object, not read", ProgID ?? progId)];
  const picture = part.link(embed ?? link ?? id);
  if (!picture) return [];
  return [{ type: "picture", description, part: picture.isOutside ? undefined : picture.target }];
}

/** As the table of the figures that it was last drawn from. */
function chart(xml: Xml | undefined): Block[] {
  const titleOf = (owner: Xml | undefined): string =>
    find(child(owner, "title"), "p", "v")
      .map((each) => each.text.trim() || wordsIn(each))
      .join(" ");
  const plot = child(xml, "chart", "plotArea");
  const title = titleOf(child(xml, "chart")) || undefined;
  const isFrom1904 = isOn(child(xml, "date1904"));
  // Series that share their categories share a table.
  const tables = new Map<string, Map<number, string>[]>();
  for (const [index, series] of find(plot, "ser").entries()) {
    const points = (...names: string[]) => pointsOf(find(series, ...names)[0], isFrom1904);
    const name = find(child(series, "tx"), "v")
      .map(({ text }) => text)
      .join(" ");
    const categories = points("cat", "xVal");
    const key = JSON.stringify([...categories]);
    const columns = tables.get(key) ?? [categories];
    columns.push(points("val", "yVal").set(-1, name || `Series ${index + 1}`));
    if (child(series, "bubbleSize")) columns.push(points("bubbleSize").set(-1, "Size"));
    tables.set(key, columns);
  }
  if (tables.size === 0) return [notice("Chart, not read", title)];
  const axes = (plot?.children ?? []).map(titleOf).filter(Boolean);
  const blocks = [...tables.values()].map((columns): Block => {
    const indexes = [...new Set(columns.flatMap((column) => [...column.keys()]))];
    const rows = indexes
      .sort((a, b) => a - b)
      .map((index) => columns.map((column) => ({ blocks: [plain(column.get(index) ?? "")] })));
    return { type: "table", rows };
  });
  return aside("Chart", [...blocks, ...axes.map((axis) => plain(`Axis: ${axis}`))], title);
}

const DAY_MS = 86_400_000;

function pointsOf(data: Xml | undefined, isFrom1904: boolean): Map<number, string> {
  const format = find(data, "formatCode")[0]?.text.replace(/"[^"]*"|\[[^\]]*\]|\\./g, "") ?? "";
  const shown = (text: string): string => {
    const number = Number(text || Number.NaN);
    if (!format || !Number.isFinite(number)) return text;
    if (format.includes("%")) return `${Number((number * 100).toPrecision(13))}%`;
    if (!/[dy]|mmm/i.test(format)) return String(Number(number.toPrecision(15)));
    const start = isFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
    return new Date(start + number * DAY_MS).toJSON()?.replace(/(T00:00:00)?\.\d+Z/, "") ?? text;
  };
  const points = new Map<number, string>();
  // Categories may have several levels, the innermost first.
  for (const point of find(data, "pt")) {
    const index = Number(point.attributes.idx);
    points.set(index, `${shown(child(point, "v")?.text ?? "")} ${points.get(index) ?? ""}`.trim());
  }
  return points;
}

/** On one line, as it would be typed. */
export function equation(xml: Xml | undefined): string {
  if (!xml) return "";
  const group = (name: string, before = ""): string => {
    const text = equation(child(xml, name));
    return text && before + (/^[\p{L}\p{N}]$|^\d+$/u.test(text) ? text : `(${text})`);
  };
  const option = (name: string): string | undefined => setting(xml, `${xml.name}Pr`, name);
  const all = (name: string, between: string): string =>
    children(xml, name).map(equation).join(between);
  const scripts = (): string => group("sub", "_") + group("sup", "^");
  switch (xml.name) {
    case "t":
      return xml.text;
    case "del":
      return "";
    case "f":
      return `${group("num")}${option("type") === "noBar" ? " choose " : "/"}${group("den")}`;
    case "sSup":
    case "sSub":
    case "sSubSup":
      return all("e", "") + scripts();
    case "rad":
      return `${group("deg", "^")}√${group("e")}`;
    case "nary":
      return `${option("chr") ?? "∫"}${scripts()} ${all("e", "")}`;
    case "d":
      return `${option("begChr") ?? "("}${all("e", option("sepChr") ?? "|")}${option("endChr") ?? ")"}`;
    case "func":
      return `${all("fName", "")} ${all("e", "")}`;
    case "limLow":
      return all("e", "") + group("lim", "_");
    case "acc":
    case "bar":
      return group("e") + (option("chr") ?? (xml.name === "bar" ? "\u0305" : "\u0302"));
    case "m":
      return all("mr", "; ");
    case "mr":
    case "eqArr":
      return all("e", ", ");
    default:
      return xml.children.map(equation).join("");
  }
}
