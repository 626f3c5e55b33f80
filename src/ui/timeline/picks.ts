// What the user has chosen for a merge's conflicts. It is a draft until they merge.
import * as z from "zod";
import type { Changes } from "../../workspace/snapshot";
import type { Disagreement } from "../../workspace/three-way";

export const SIDES = ["ours", "theirs"] as const;

export type Side = (typeof SIDES)[number];

/** A side for the whole file, or the text for each region that is settled, by its index. */
const pickSchema = z.union([z.enum(SIDES), z.record(z.string(), z.string())]);

export type Picked = z.output<typeof pickSchema>;

export const picksSchema = z.record(z.string(), pickSchema);

/** A choice holds only for the versions that it was made between. */
export const keyOf = ({ path, base, ours, theirs }: Disagreement): string =>
  [path, base?.hash, ours?.hash, theirs?.hash].join(" ");

/** Undefined while some part of the file is unsettled. */
export function contentOf(conflict: Disagreement, picked?: Picked): Changes[string] | undefined {
  if (typeof picked === "string") return conflict[picked] ?? null;
  const texts = conflict.regions?.map((each, at) =>
    typeof each === "string" ? each : picked?.[at],
  );
  return texts?.includes(undefined) ? undefined : texts?.join("");
}
