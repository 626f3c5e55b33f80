import { addUsage, NO_USAGE, type Usage } from "../../../log/events";
import type {
  CursorRecord,
  MemoryRecord,
  PassChange,
  PassRecord,
} from "../../../storage/memory-records";
import type { Records } from "../../../storage/records";
import { idOf, isSame } from "../passes";

const MAX_KEPT = 50;

/** What one reading found. A pass has as many as its material needs. */
interface Findings {
  changes: PassChange[];
  account: string;
  usage: Usage;
  cursors: CursorRecord[];
}

/** The cursors move with the changes, so a crash neither skips nor repeats. An entry that changed meanwhile stays. */
export async function commit(
  records: Records,
  id: string,
  { changes, account, usage, cursors }: Findings,
): Promise<void> {
  const expired = (await records.list("pass"))
    .filter((pass) => pass.id !== id)
    .slice(0, 1 - MAX_KEPT);
  await records.update([id, ...changes.map(idOf)], (current) => {
    const old = current.get(id);
    const pass = old?.kind === "pass" && !old.undone ? old : undefined;
    const applied = changes.filter((change) => isSame(current.get(idOf(change)), change.before));
    const record: PassRecord = {
      kind: "pass",
      id,
      time: records.now(),
      source: {},
      text: [pass?.text, applied.length > 0 && account].filter(Boolean).join("\n"),
      changes: combine(pass?.changes ?? [], applied),
      usage: addUsage(pass?.usage ?? NO_USAGE, usage),
    };
    return new Map<string, MemoryRecord | null>([
      ...expired.map(({ id }) => [id, null] as const),
      ...applied.map((change) => [idOf(change), change.after ?? null] as const),
      ...[record, ...cursors].map((each) => [each.id, each] as const),
    ]);
  });
}

/** One change an entry: from how the pass found it to how it left it. */
function combine(earlier: PassChange[], later: PassChange[]): PassChange[] {
  const all = new Map(earlier.map((change) => [idOf(change), change]));
  for (const change of later)
    all.set(idOf(change), { ...change, before: (all.get(idOf(change)) ?? change).before });
  return [...all.values()].filter(({ before, after }) => before || after);
}
