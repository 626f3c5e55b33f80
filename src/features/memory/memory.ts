import { Failure } from "../../base/failure";
import type { MemoryRecord } from "../../storage/memory-records";
import { Records } from "../../storage/records";
import type { Storage } from "../../storage/storage";
import { Documents } from "./documents";
import { Episodes } from "./episodes";
import { Facts } from "./facts";
import { Instructions } from "./instructions";
import { Passes } from "./passes";
import { Proposals } from "./proposals";
import { Meaning } from "./search/meaning";
import { Skills } from "./skills";

/** All that outlasts a conversation. Nothing is read until it is asked for. */
export class Memory {
  readonly records: Records;
  readonly meaning: Meaning;
  readonly facts: Facts;
  readonly documents: Documents;
  readonly episodes: Episodes;
  readonly instructions: Instructions;
  readonly skills: Skills;
  readonly proposals: Proposals;
  readonly passes: Passes;
  readonly #storage: Storage;

  /** Several may share one `meaning`, and so one model. */
  constructor(storage: Storage, meaning = new Meaning(storage.vectors)) {
    this.#storage = storage;
    const records = new Records(storage);
    this.records = records;
    this.meaning = meaning;
    this.facts = new Facts(records, this.meaning);
    this.documents = new Documents(records, this.meaning);
    this.episodes = new Episodes(storage, this.meaning);
    this.instructions = new Instructions(records);
    this.skills = new Skills(records, storage);
    this.proposals = new Proposals(records, this.skills, this.instructions, this.facts);
    this.passes = new Passes(records);
  }

  /** Embeds what is stored at once, so that the first search by meaning need not wait for it. */
  async startMeaning(options?: { baseURL?: string }): Promise<void> {
    await this.meaning.start(options);
    await this.#refresh();
  }

  /** Any entry that a person can see. Its embeddings go with it. */
  async remove(id: string): Promise<void> {
    for (const kind of ["cursor", "retraction", "case", "run", "trial"] as const)
      if (await this.records.get(kind, id)) return;
    if (await this.records.get("fact", id)) await this.facts.remove(id);
    else await this.records.remove(id);
    if (this.meaning.status.state !== "off") this.#refresh().catch(() => {});
  }

  /** Takes back a removal or a replacement. */
  restore(record: MemoryRecord): Promise<void> {
    if (record.kind === "fact") return this.facts.restore(record);
    return this.#storage.pauseCollection(async () => {
      if (
        "snapshot" in record &&
        record.snapshot &&
        !(await this.#storage.readObject(record.snapshot))
      )
        throw new Failure("not_found", "Its files have been cleared since. Import it again.");
      await this.records.put(record);
    });
  }

  /** Also a subagent's or an attempt's, which is in no list. */
  async hasConversation(conversation: string): Promise<boolean> {
    return (await this.#storage.getConversation(conversation)) !== undefined;
  }

  close(): void {
    for (const each of [this.facts.found, this.documents.found, this.episodes]) each.close();
    this.meaning.stop();
  }

  async #refresh(): Promise<void> {
    await Promise.all([this.facts.found.refresh(), this.documents.found.refresh()]);
  }
}
