// A firing is recorded before it is delivered. Each record is one transaction, so only one tab makes it.
import { Failure } from "../../base/failure";
import { byId, type MemoryRecord } from "../../storage/memory-records";
import { Records } from "../../storage/records";
import { scoped } from "../../storage/scoped";
import type { Storage } from "../../storage/storage";
import { type FiringRecord, TRIGGERS_SCOPE } from "../../storage/trigger-records";
import type { NextSlot, Timed } from "./slots";

const HOUR_MS = 3_600_000;

/** An event's id is known for so long. */
const KEPT_MS = 30 * 24 * HOUR_MS;

/** Of one agent, that have not begun. */
const MAX_DUE = 100;

/** A slash parts the pieces of a stored key. */
const inKey = (name: string): string => name.replace(/[%/]/g, encodeURIComponent);

/** With its timing in it, so that a new timing starts afresh. */
export const clockId = (agent: string, trigger: Timed): string =>
  `${agent}/${inKey(trigger.name)}/clock ${trigger.kind === "heartbeat" ? trigger.everyMinutes : `${trigger.cron} ${trigger.timeZone ?? ""}`}`;

/** No trigger has the empty name. */
const spentId = (agent: string): string => `${agent}//spent`;
const today = (): string => new Date().toDateString();
const tokensToday = (record?: MemoryRecord): number =>
  record?.kind === "spent" && record.day === today() ? record.tokens : 0;

export class Firings {
  readonly records: Records;
  readonly #storage: Storage;

  constructor(storage: Storage) {
    this.#storage = scoped(storage, TRIGGERS_SCOPE);
    this.records = new Records(this.#storage);
  }

  /** Oldest first. */
  async of(agent: string): Promise<FiringRecord[]> {
    return (await this.records.list("firing")).filter((each) => each.standingAgent === agent);
  }

  /** As it is stored, which another tab may not have announced yet. */
  async read(id: string): Promise<FiringRecord | undefined> {
    const [record] = await this.#storage.memory.read([id]);
    return record?.kind === "firing" ? record : undefined;
  }

  /** As it is stored, like `read`. */
  async spentToday(agent: string): Promise<number> {
    return tokensToday((await this.#storage.memory.read([spentId(agent)]))[0]);
  }

  /** `tokens` is all that its turn has spent. However often that is said, each token counts once. */
  async charge({ id, standingAgent }: FiringRecord, tokens: number): Promise<void> {
    const spent = spentId(standingAgent);
    await this.records.update([id, spent], (current) => {
      const firing = current.get(id);
      if (firing?.kind !== "firing" || tokens <= (firing.tokens ?? 0)) return new Map();
      const total = tokensToday(current.get(spent)) + tokens - (firing.tokens ?? 0);
      return byId([
        { ...firing, tokens },
        { kind: "spent", id: spent, day: today(), tokens: total },
      ]);
    });
  }

  /** However many slots have passed, it records one firing. Gives the time of the next slot. */
  async recordSlot(agent: string, trigger: Timed, next: NextSlot): Promise<number> {
    const [id, now] = [clockId(agent, trigger), Date.now()];
    // A clock that was far ahead, and has been put right, must not silence it.
    const isSane = (upTo: number): boolean => upTo <= now + 24 * HOUR_MS;
    let { upTo } = (await this.records.get("clock", id)) ?? {};
    if (upTo !== undefined && isSane(upTo) && next(upTo) > now) return next(upTo);

    // A heartbeat that waits for the user would only ask the same again.
    const isBehind = (await this.of(agent)).some(
      ({ trigger: name, state }) =>
        name === trigger.name &&
        (trigger.kind === "heartbeat" ? state !== "over" : state === "due"),
    );
    await this.records.update([id], (current) => {
      const clock = current.get(id);
      upTo = clock?.kind === "clock" && isSane(clock.upTo) ? clock.upTo : undefined;
      const due = upTo === undefined ? undefined : next(upTo);
      if (due !== undefined && due > now) return new Map();
      upTo = now;
      const fires = due !== undefined && !isBehind;
      const firings = fires ? [{ ...this.#firing(agent, trigger.name, `slot ${due}`), due }] : [];
      return byId([{ kind: "clock", id, upTo }, ...firings]);
    });
    return next(upTo ?? now);
  }

  /** For all of those agents or none. Says whether it was new to any. */
  async record(agents: string[], trigger: string, event?: FiringRecord["event"]): Promise<boolean> {
    const key = `event ${event?.id ?? crypto.randomUUID()}`;
    const firings = agents.map((agent) => ({ ...this.#firing(agent, trigger, key), event }));
    const due = (await this.records.list("firing")).filter(({ state }) => state === "due");
    const isFull = ({ standingAgent }: FiringRecord): boolean =>
      due.filter((each) => each.standingAgent === standingAgent).length >= MAX_DUE;
    let fresh: FiringRecord[] = [];
    await this.records.update(
      firings.map(({ id }) => id),
      (current) => {
        fresh = firings.filter(({ id }) => !current.has(id));
        const full = fresh.find(isFull);
        if (!full) return byId(fresh);
        throw new Failure(
          "too_many",
          `${MAX_DUE} events already wait for "${full.standingAgent}", so this one was not saved. Emit it again later.`,
        );
      },
    );
    return fresh.length > 0;
  }

  /** False if it was erased. The payload is dropped: the log has it, or nothing needs it. */
  async change(id: string, change: Partial<FiringRecord>): Promise<boolean> {
    let exists = false;
    await this.records.update([id], (current) => {
      const firing = current.get(id);
      if (firing?.kind !== "firing") return new Map();
      exists = true;
      return byId([{ ...firing, ...change, event: firing.event && { id: firing.event.id } }]);
    });
    return exists;
  }

  /** Of those that are over, it keeps each trigger's latest, and the ids of recent events. */
  async finish(firing: FiringRecord, result: FiringRecord["result"]): Promise<void> {
    await this.change(firing.id, { state: "over", result });
    const stale = (await this.of(firing.standingAgent)).filter(
      ({ state, trigger, time, event }) =>
        state === "over" &&
        (event?.id === undefined
          ? trigger === firing.trigger && time < firing.time
          : time < Date.now() - KEPT_MS),
    );
    await this.remove(stale.map(({ id }) => id));
  }

  async remove(ids: readonly string[]): Promise<void> {
    if (ids.length > 0) await this.records.update([], () => new Map(ids.map((id) => [id, null])));
  }

  /** Of one agent, or of all. */
  async clear(agent?: string): Promise<void> {
    const ids = (await this.#storage.memory.read()).map(({ id }) => id);
    await this.remove(ids.filter((id) => agent === undefined || id.startsWith(`${agent}/`)));
  }

  #firing(standingAgent: string, trigger: string, key: string): FiringRecord {
    return {
      kind: "firing",
      id: `${standingAgent}/${inKey(trigger)}/${key}`,
      time: this.records.now(),
      standingAgent,
      trigger,
      conversation: crypto.randomUUID(),
      state: "due",
      tries: 0,
    };
  }
}
