import type { InstructionsRecord, Source } from "../../storage/memory-records";
import type { Records } from "../../storage/records";
import { checkedText } from "./limits";

const ID = "instructions";

/** What the user wants in every conversation. */
export class Instructions {
  constructor(private readonly records: Records) {}

  record(): Promise<InstructionsRecord | undefined> {
    return this.records.get("instructions", ID);
  }

  async get(): Promise<string> {
    return (await this.record())?.text ?? "";
  }

  async set(given: string, source: Source = {}): Promise<void> {
    const text = checkedText("instructions", given).trim();
    if (text === "") return this.records.remove(ID);
    await this.records.put({
      kind: "instructions",
      id: ID,
      time: this.records.now(),
      source,
      text,
    });
  }
}
