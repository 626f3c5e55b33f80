import { useEffect, useState } from "react";
import type { Memory } from "../../playground";
import type { Kind, RecordOf } from "../../storage/records";

/** Oldest first. Undefined until they are read. */
export function useRecords<Each extends Kind>(
  memory: Memory | undefined,
  kind: Each,
): readonly RecordOf<Each>[] | undefined {
  const [records, setRecords] = useState<readonly RecordOf<Each>[]>();
  useEffect(() => {
    // Storage that cannot be read is reported by the next thing that the user does.
    const read = (): void => void memory?.records.list(kind).then(setRecords, () => {});
    read();
    return memory?.records.onChange.add(read);
  }, [memory, kind]);
  return records;
}
