import type { FileChange } from "./events";

/** The net effect of two lists of changes, one after the other. */
export function combineChanges(earlier: readonly FileChange[], later: FileChange[]): FileChange[] {
  if (earlier.length === 0) return later;
  const net = new Map(earlier.map((change) => [change.path, change]));
  for (const next of later) {
    const first = net.get(next.path)?.change;
    if (first === "added" && next.change === "removed") net.delete(next.path);
    else if (!first || next.change === "removed") net.set(next.path, next);
    else net.set(next.path, { ...next, change: first === "added" ? "added" : "modified" });
  }
  return [...net.values()];
}
