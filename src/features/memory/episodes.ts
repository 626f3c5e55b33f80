// Earlier conversations, searched in their logs. Nothing is copied, so a deletion is complete.

import { Failure, failedToLoad } from "../../base/failure";
import { pacer } from "../../base/pace";
import type { ConversationEvent } from "../../log/events";
import type { Remark } from "../../log/remarks";
import type { ConversationRecord, Storage } from "../../storage/storage";
import { Collection, type SearchOptions } from "./collection";
import { ownConversations } from "./own-conversations";
import type { PastFiles } from "./past-files";
import type { Meaning } from "./search/meaning";
import { split } from "./split";

/** Of one remark. */
const MAX_INDEXED_LENGTH = 100_000;

interface Passage extends Remark {
  /** The same in every fork and copy that has it, so that it is found once. */
  id: string;
  keywordOnly: boolean;
  conversation: string;
}

export type Episode = Remark & { conversation: ConversationRecord };

export interface Asker {
  conversation: string;
  /** It can see its own events from this one on. */
  seesFrom: number;
}

export class Episodes {
  readonly #found: Collection<Passage>;
  readonly #passages = new Map<string, Passage[]>();
  readonly #withheldTitles = new Set<string>();
  readonly #changed = new Set<string>();
  #all: Passage[] = [];

  constructor(
    private readonly storage: Storage,
    meaning?: Meaning,
  ) {
    this.#found = new Collection(`${storage.scope ?? ""}conversations`, meaning, () =>
      this.#allPassages(),
    );
    storage.onTabMessage((message) => {
      if (message.type === "saved") this.changed(message.id);
    });
  }

  /** Events were added to it. */
  changed(id: string): void {
    this.#changed.add(id);
  }

  async search(
    query: string,
    { asker, ...options }: Omit<SearchOptions<unknown>, "filter"> & { asker?: Asker } = {},
  ): Promise<Episode[]> {
    await this.#found.refresh();
    const own = this.#passages.get(asker?.conversation ?? "") ?? [];
    const inSight = new Set(
      own.flatMap(({ id, seq }) => (seq >= (asker?.seesFrom ?? 0) ? id : [])),
    );
    const hits = await this.#found.search(query, {
      ...options,
      filter: ({ id }) => !inSight.has(id),
    });
    const listed = new Map((await this.#listed()).map((each) => [each.id, each]));
    return hits.flatMap(({ seq, time, by, text, conversation: id }) => {
      const conversation = listed.get(id);
      return conversation ? { seq, time, by, text, conversation } : [];
    });
  }

  /** Those with something to read, the latest first. */
  async list(): Promise<ConversationRecord[]> {
    await this.#found.refresh();
    return (await this.#listed())
      .filter(({ id }) => this.#passages.get(id)?.length)
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  /** `id` may be just the beginning of one. */
  async read(id: string): Promise<{ conversation: ConversationRecord; remarks: Remark[] }> {
    const conversation = (await ownConversations(this.storage)).find((each) =>
      each.id.startsWith(id),
    );
    const remarks = conversation ? await this.#remarksOf(conversation.id) : [];
    if (conversation && remarks.length > 0)
      return { conversation: this.#asShown(conversation), remarks };
    throw new Failure("not_found", `There is no conversation ${JSON.stringify(id)} to read.`);
  }

  /** Of a conversation that `read` gave. */
  async filesOf({ id }: ConversationRecord): Promise<PastFiles> {
    const { pastFiles } = await import("./past-files").catch(failedToLoad);
    return pastFiles(await this.storage.readEvents(id, 0), this.storage);
  }

  /** Drops what was deleted, with its embeddings, if the index is in use. */
  async prune(): Promise<void> {
    if (this.#passages.size > 0) await this.#found.refresh();
  }

  close(): void {
    this.#found.close();
  }

  async #listed(): Promise<ConversationRecord[]> {
    return (await ownConversations(this.storage)).map((each) => this.#asShown(each));
  }

  #asShown(record: ConversationRecord): ConversationRecord {
    return this.#withheldTitles.has(record.id) ? { ...record, title: "" } : record;
  }

  async #remarksOf(id: string): Promise<Remark[]> {
    const log = await this.storage.readEvents(id, 0);
    const remarks = (await import("../../log/remarks").catch(failedToLoad)).remarksOf(log);
    if (mayShowTitle(log, remarks)) this.#withheldTitles.delete(id);
    else this.#withheldTitles.add(id);
    return remarks;
  }

  async #allPassages(): Promise<Passage[]> {
    const forks = new Set((await this.storage.listForks()).map(({ id }) => id));
    const listed = (await ownConversations(this.storage)).sort((a, b) => a.updatedAt - b.updatedAt);
    const ids = new Set(listed.map(({ id }) => id));
    const gone = [...this.#passages.keys()].filter((id) => !ids.has(id));
    const stale = [...ids].filter((id) => this.#changed.has(id) || !this.#passages.has(id));
    if (gone.length + stale.length === 0) return this.#all;

    const pace = pacer();
    for (const id of gone) this.#passages.delete(id);
    for (const conversation of stale) {
      this.#changed.delete(conversation);
      this.#passages.delete(conversation);
      const passages: Passage[] = [];
      for (const remark of await this.#remarksOf(conversation)) {
        passages.push(...passagesOf(remark, conversation));
        await pace();
      }
      this.#passages.set(conversation, passages);
    }

    // What several share is credited to the one that is not a fork.
    const all = new Map<string, Passage>();
    for (const id of ids) {
      for (const passage of this.#passages.get(id) ?? []) {
        if (!all.has(passage.id) || !forks.has(id)) all.set(passage.id, passage);
      }
      await pace();
    }
    this.#all = [...all.values()];
    return this.#all;
  }
}

/** A title repeats the first message, which may have been rewound, or said with memory off. */
function mayShowTitle(log: readonly ConversationEvent[], [first]: Remark[]): boolean {
  return (
    log.find(({ type }) => ["user_message", "triggered", "memory_set"].includes(type))?.seq ===
    first?.seq
  );
}

function passagesOf(remark: Remark, conversation: string): Passage[] {
  const keywordOnly = remark.by !== "user" && remark.by !== "agent";
  return [...split(remark.text.slice(0, MAX_INDEXED_LENGTH))].map(({ text }, index) => ({
    ...remark,
    id: `${remark.time} ${remark.seq} ${index} ${checksum(text)}`,
    text,
    keywordOnly,
    conversation,
  }));
}

/** Tells apart what two conversations logged in the same millisecond. */
function checksum(text: string): number {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
}
