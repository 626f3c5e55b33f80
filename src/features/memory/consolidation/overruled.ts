// The user has the last word: consolidation does not undo what they corrected or deleted.

import type { PassChange } from "../../../storage/memory-records";
import type { Memory } from "../memory";
import { repeats } from "../retractions";
import type { Reading } from "./readings";

export async function withoutOverruled(
  changes: PassChange[],
  { said, until }: Reading,
  { records, facts }: Memory,
): Promise<PassChange[]> {
  const inForce = (await records.list("retraction")).filter(
    (each) => !said.some(({ time, text }) => time >= Math.floor(each.time) && repeats(text, each)),
  );
  const newer = (await facts.list()).filter(
    ({ author, time }) => author === "user" && time > until,
  );
  return changes.filter(({ after }) => {
    if (!after) return true;
    if (after.kind === "proposal" && !after.fact) return true;
    if (after.kind === "proposal" && newer.some(({ id }) => id === after.fact?.id)) return false;
    return !inForce.some((each) => repeats(after.text, each));
  });
}
