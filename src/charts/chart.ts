import { isJsonObject } from "../log/events";
import type { Journals } from "../tables/sqlite/journals";
import type { Note } from "../tables/table";

export const isChartPath = (path: string): boolean => /\.vl\.json$/i.test(path);

export const MAX_SIDE = 8000;

export type Spec = Record<string, unknown>;

/** A specification, and by each `url` in it, the workspace file that it names. */
export interface Job {
  spec: Spec;
  files: Map<string, { path: string; bytes: Uint8Array; journals: Journals }>;
}

export interface Chart {
  /** Its text is in `currentColor`, unless it chose its own. */
  svg: string;
  width: number;
  height: number;
  /** For `currentColor`, when it is shown on white. */
  ink: string;
  /** It has a background or dark text of its own, so it cannot follow the theme. */
  needsPaper: boolean;
  title: string;
  /** What to say when the pointer is over a mark. */
  spots: { x1: number; y1: number; x2: number; y2: number; text: string }[];
  /** What Vega-Lite ignored or changed. */
  warnings: string[];
  /** What reading its tables assumed or left out. */
  notes: (Note & { forModel: string })[];
}

export const objectsIn = (value: unknown): Spec[] => [value].flat().filter(isJsonObject);

/** The views directly inside one. */
export const viewsIn = (view: Spec): Spec[] =>
  ["layer", "concat", "hconcat", "vconcat", "spec"].flatMap((key) => objectsIn(view[key]));

export const unescaped = (field: string): string => field.replace(/\\(.)/g, "$1");

/** Every object in a specification, with the key that it stands under. Rows of data are passed over. */
export function* partsOf(value: unknown, key = ""): Generator<[key: string, part: Spec]> {
  if (Array.isArray(value)) for (const each of value) yield* partsOf(each, key);
  else if (typeof value === "object" && value !== null) {
    yield [key, value as Spec];
    for (const [inner, each] of Object.entries(value)) {
      if (!["values", "datasets", "usermeta"].includes(inner)) yield* partsOf(each, inner);
    }
  }
}
