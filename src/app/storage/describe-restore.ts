import type { OpenPlayground } from "../../playground";
import { plural } from "../../ui/format";

type Restored = Awaited<ReturnType<OpenPlayground["restoreWithRecords"]>>;

/** The list names the rest. */
const MAX_NAMED = 3;

export function describeRestore({ added, present, newerHere, copies }: Restored): string {
  const unnamed = copies.length - MAX_NAMED;
  return [
    `Restored ${plural(added.length, "conversation")}.`,
    present > 0 &&
      `${plural(present, "conversation")} ${present === 1 ? "was" : "were"} here already.`,
    newerHere > 0 &&
      `${newerHere} ${newerHere === 1 ? "is" : "are"} newer here than in the backup.`,
    ...copies.slice(0, MAX_NAMED).map(({ title, newer }) => {
      const which = newer === "backup" ? "the one from the backup" : "the one that was here";
      return `There are now two copies of “${title}”, and ${which} is newer.`;
    }),
    unnamed > 0 && `For ${unnamed} more, the title says which copy is newer.`,
  ]
    .filter(Boolean)
    .join(" ");
}
