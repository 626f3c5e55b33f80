// The user may do anything to a fact. The agent may not pin one, nor change one of the user's.
import { Failure, loadFailure } from "../../base/failure";
import { Queue } from "../../base/queue";
import type {
  FactRecord,
  MemoryRecord,
  ProposalRecord,
  RetractionRecord,
  Source,
} from "../../storage/memory-records";
import type { Records } from "../../storage/records";
import { Collection } from "./collection";
import { checkedText } from "./limits";
import type { Meaning } from "./search/meaning";

interface Options {
  always?: boolean;
  source?: Source;
  /** The id of the fact that this one takes the place of. */
  replaces?: string;
}

/** What came of the agent's request. `fact` is as it is now stored, or was until it was forgotten. */
export interface Requested {
  fact: FactRecord;
  proposal?: ProposalRecord;
}

const isUsers = ({ always, author }: FactRecord): boolean => always ?? author !== "agent";

export class Facts {
  readonly found: Collection<FactRecord>;
  readonly #writes = new Queue();

  constructor(
    private readonly records: Records,
    meaning?: Meaning,
  ) {
    this.found = new Collection(`${records.scope}facts`, meaning, () => this.list());
  }

  list(): Promise<readonly FactRecord[]> {
    return this.records.list("fact");
  }

  /** As the user. */
  save(given: string, { always, source, replaces }: Options = {}): Promise<FactRecord> {
    return this.#writes.run(async () => {
      const text = checkedText("fact", given).trim();
      const old = await this.#find(text, replaces);
      const isCorrected = old !== undefined && old.text !== text;
      const onlyPins = replaces !== undefined && !isCorrected;
      const fact = this.#edited(old, text, always ?? !!old?.always, {
        source: (onlyPins ? undefined : source) ?? old?.source ?? {},
        author: onlyPins ? old?.author : "user",
      });
      await this.#write(fact.id, fact, isCorrected ? await this.#retractionOf(old) : undefined);
      return fact;
    });
  }

  /** As the user. */
  remove(id: string): Promise<void> {
    return this.#writes.run(async () => {
      const fact = await this.records.get("fact", id);
      if (fact) await this.#write(id, null, await this.#retractionOf(fact));
    });
  }

  /** Takes back `remove`. */
  async restore(fact: FactRecord): Promise<void> {
    const { id } = await this.#retractionOf(fact);
    await this.records.update(
      [],
      () =>
        new Map([
          [fact.id, fact],
          [id, null],
        ]),
    );
  }

  /** As the agent. The same words are stored once, so a call that is repeated after a crash does no harm. */
  remember(given: string, { always, source = {}, replaces }: Options): Promise<Requested> {
    return this.#writes.run(async () => {
      const text = checkedText("fact", given).trim();
      let fact = await this.#find(text, replaces);
      if (!fact || (fact.text !== text && !isUsers(fact))) {
        fact = this.#edited(fact, text, false, { source, author: "agent" });
        await this.#write(fact.id, fact);
      }
      const pinned = always ?? !!fact.always;
      if (fact.text === text && pinned === !!fact.always) return { fact };
      return this.#propose(fact, text, pinned, source);
    });
  }

  /** As the agent. */
  forget(id: string, source: Source): Promise<Requested> {
    return this.#writes.run(async () => {
      const fact = await this.#require(id);
      if (isUsers(fact)) return this.#propose(fact, "", false, source);
      await this.#write(id, null);
      return { fact };
    });
  }

  #edited(
    old: FactRecord | undefined,
    text: string,
    always: boolean,
    { source, author }: Pick<FactRecord, "source" | "author">,
  ): FactRecord {
    return {
      kind: "fact",
      id: old?.id ?? this.records.newId(),
      // Pinning is no news.
      time: old?.text === text ? old.time : this.records.now(),
      source,
      text,
      ...(always && { always }),
      ...(author && { author }),
    };
  }

  async #propose(
    fact: FactRecord,
    text: string,
    always: boolean,
    source: Source,
  ): Promise<Requested> {
    const proposal: ProposalRecord = {
      kind: "proposal",
      id: this.records.newId(),
      time: this.records.now(),
      source,
      text,
      reason: "",
      fact: { id: fact.id, always },
    };
    const changes = (await this.#withoutProposals(fact.id)).set(proposal.id, proposal);
    await this.records.update([], () => changes);
    return { fact, proposal };
  }

  /** What was proposed for the fact as it was no longer applies. */
  async #write(id: string, fact: FactRecord | null, retraction?: RetractionRecord): Promise<void> {
    const changes = (await this.#withoutProposals(id)).set(id, fact);
    if (retraction) changes.set(retraction.id, retraction);
    await this.records.update([], () => changes);
  }

  async #withoutProposals(id: string): Promise<Map<string, MemoryRecord | null>> {
    const proposals = (await this.records.list("proposal")).filter(({ fact }) => fact?.id === id);
    return new Map(proposals.map((each) => [each.id, null]));
  }

  async #retractionOf(fact: FactRecord): Promise<RetractionRecord> {
    const { retractionOf } = await import("./retractions").catch((error: unknown) =>
      Promise.reject(loadFailure(error)),
    );
    return retractionOf(fact, this.records.now());
  }

  async #find(text: string, id: string | undefined): Promise<FactRecord | undefined> {
    return id === undefined
      ? (await this.list()).find((fact) => fact.text === text)
      : this.#require(id);
  }

  async #require(id: string): Promise<FactRecord> {
    const fact = await this.records.get("fact", id);
    if (fact) return fact;
    throw new Failure("not_found", `There is no fact with the id ${JSON.stringify(id)}.`);
  }
}
