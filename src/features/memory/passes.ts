// The record of consolidations. Each is one change, made and undone in one transaction at a time.
import { Failure } from "../../base/failure";
import type { MemoryRecord, PassChange, PassRecord } from "../../storage/memory-records";
import type { Records } from "../../storage/records";

export const FACTS_CURSOR = "facts";

/** Of a log, by its id, or of the facts. */
export const cursorId = (of: string): string => `cursor ${of}`;

export class Passes {
  constructor(private readonly records: Records) {}

  list(): Promise<readonly PassRecord[]> {
    return this.records.list("pass");
  }

  async readUpTo(of: string): Promise<number> {
    return (await this.records.get("cursor", cursorId(of)))?.upTo ?? 0;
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

export const idOf = ({ before, after }: PassChange): string => (after ?? before)?.id ?? "";

const isPinned = (record: MemoryRecord): boolean => "always" in record && record.always === true;

export const isSame = (a: MemoryRecord | undefined, b: PassChange["before"]): boolean =>
  a && b ? a.kind === b.kind && a.time === b.time && isPinned(a) === isPinned(b) : a === b;
