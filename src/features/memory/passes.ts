// The record of consolidations. Each is one change, made and undone in one transaction at a time.
import { Failure } from "../../base/failure";
import { addUsage, NO_USAGE, type Usage } from "../../log/events";
import type {
  CursorRecord,
  MemoryRecord,
  PassChange,
  PassRecord,
} from "../../storage/memory-records";
import type { Records } from "../../storage/records";

const MAX_KEPT = 50;

export const FACTS_CURSOR = "facts";

/** Of a log, by its id, or of the facts. */
export const cursorId = (of: string): string => `cursor ${of}`;

/** What one reading found. A pass has as many as its material needs. */
export interface Findings {
  changes: PassChange[];
  account: string;
  usage: Usage;
  cursors: CursorRecord[];
}

export class Passes {
  constructor(private readonly records: Records) {}

  list(): Promise<readonly PassRecord[]> {
    return this.records.list("pass");
  }

  async readUpTo(of: string): Promise<number> {
    return (await this.records.get("cursor", cursorId(of)))?.upTo ?? 0;
  }

  /** The cursors move with the changes, so a crash neither skips nor repeats. An entry that changed meanwhile stays. */
  async commit(id: string, { changes, account, usage, cursors }: Findings): Promise<void> {
    const expired = (await this.list()).filter((pass) => pass.id !== id).slice(0, 1 - MAX_KEPT);
    await this.records.update([id, ...changes.map(idOf)], (current) => {
      const old = current.get(id);
      const pass = old?.kind === "pass" && !old.undone ? old : undefined;
      const applied = changes.filter((change) => isSame(current.get(idOf(change)), change.before));
      const record: PassRecord = {
        kind: "pass",
        id,
        time: this.records.now(),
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

  /** Gives how many entries it left, because they have changed since. What was read is not read again. */
  async undo(id: string): Promise<number> {
    const known = await this.records.get("pass", id);
    let left = 0;
    await this.records.update([id, ...(known?.changes.map(idOf) ?? [])], (current) => {
      const pass = current.get(id);
      if (pass?.kind !== "pass")
        throw new Failure("not_found", `There is no consolidation ${JSON.stringify(id)}.`);
      if (pass.undone) return new Map();
      const intact = pass.changes.filter((change) =>
        isSame(current.get(idOf(change)), change.after),
      );
      left = pass.changes.length - intact.length;
      return new Map<string, MemoryRecord | null>([
        ...intact.map((change) => [idOf(change), change.before ?? null] as const),
        [id, { ...pass, undone: true }],
      ]);
    });
    return left;
  }
}

const idOf = ({ before, after }: PassChange): string => (after ?? before)?.id ?? "";

const isPinned = (record: MemoryRecord): boolean => "always" in record && record.always === true;

const isSame = (a: MemoryRecord | undefined, b: PassChange["before"]): boolean =>
  a && b ? a.kind === b.kind && a.time === b.time && isPinned(a) === isPinned(b) : a === b;

/** One change an entry: from how the pass found it to how it left it. */
function combine(earlier: PassChange[], later: PassChange[]): PassChange[] {
  const all = new Map(earlier.map((change) => [idOf(change), change]));
  for (const change of later)
    all.set(idOf(change), { ...change, before: (all.get(idOf(change)) ?? change).before });
  return [...all.values()].filter(({ before, after }) => before || after);
}
