import type { OpenConversation } from "../../playground";
import type { Snapshot } from "../../workspace/snapshot";

/** A file, as it was named just after event `seq`. */
export interface FileAt {
  path: string;
  seq: number;
}

/** Its name after event `end`, whoever has moved it. A file that was deleted keeps its last name. */
export async function followMoves(
  { files }: Pick<OpenConversation, "files">,
  file: FileAt,
  end: number,
): Promise<FileAt> {
  let { path } = file;
  for (let seq = file.seq; seq < end; seq++) {
    const [before, after] = [files.after(seq), files.after(seq + 1)];
    if (before.hash !== after.hash) path = (await movedTo(path, before, after)) ?? path;
  }
  return { path, seq: end };
}

/** A move is logged as one change that removes a file and adds one with the same content. */
async function movedTo(
  path: string,
  before: Snapshot,
  after: Snapshot,
): Promise<string | undefined> {
  const gone = !(await after.stat(path)) && (await before.stat(path));
  if (!gone) return undefined;
  const differences = await before.diff(after);
  const only = (side: "before" | "after"): string[] =>
    differences
      .filter((each) => each[side]?.hash === gone.hash && !(each.before && each.after))
      .map((each) => each.path)
      .sort();
  // A folder may hold several that are alike, and they keep their order.
  const [removed, added] = [only("before"), only("after")];
  return removed.length === added.length ? added[removed.indexOf(path)] : undefined;
}
