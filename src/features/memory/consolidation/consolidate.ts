// A conversation of its own works on a copy of the facts, and what it changed there is committed.

import { dateOf, describeFact, quoted } from "../../../agent/notices";
import { withinTokens } from "../../../agent/tokens";
import { codeOf, Failure } from "../../../base/failure";
import { pacer, type Task } from "../../../base/pace";
import type { Outcome } from "../../../log/events";
import { remarksOf } from "../../../log/remarks";
import type { SentState } from "../../../log/trace-sent";
import type { FactRecord, PassChange, PassRecord, Source } from "../../../storage/memory-records";
import type { Storage } from "../../../storage/storage";
import type { Memory } from "../memory";
import { ownConversations } from "../own-conversations";
import { commit } from "./commit";
import { withoutOverruled } from "./overruled";
import { portions, type Reading, readingsOf, readingsOfFacts } from "./readings";

/** Of the window, and at most so many tokens. After a refusal, it is halved until it is `small`. */
const MATERIAL = { share: 0.2, most: 16_000, small: 800 };
const MAX_ACCOUNT_LENGTH = 400;
const FACTS_PER_QUERY = 5;
const OVERRULED = "What went against your own corrections and deletions was left out.";

/** A playground that stores nothing, whose only tools are those for facts and proposals. */
export interface Aside {
  memory: Memory;
  window(signal?: AbortSignal): Promise<number>;
  /** Each message starts a new conversation. */
  ask(message: string, signal?: AbortSignal): Promise<Outcome & { sent: SentState }>;
}

/** Undefined if there was nothing new. If it fails, what it had finished stays, as one pass. */
export async function consolidate(
  memory: Memory,
  storage: Storage,
  aside: Aside,
  task: Task,
): Promise<PassRecord | undefined> {
  const id = memory.records.newId();
  const window = await aside.window(task.signal);
  for (let tokens = Math.min(MATERIAL.most, window * MATERIAL.share); ; tokens /= 2) {
    try {
      await readAll({ id, tokens }, memory, storage, aside, task);
      return await memory.records.get("pass", id);
    } catch (error) {
      // The window is smaller than it was taken to be, or the text takes more tokens.
      if (codeOf(error) !== "context_overflow" || tokens <= MATERIAL.small) throw error;
    }
  }
}

/** For the pass `id`, in portions of so many tokens. */
async function readAll(
  { id, tokens }: { id: string; tokens: number },
  memory: Memory,
  storage: Storage,
  aside: Aside,
  { signal, onProgress }: Task,
): Promise<void> {
  await restart(aside.memory, memory);

  /** False if its conversation was deleted, or taken out of memory, meanwhile. */
  async function read(reading: Reading, name: string): Promise<boolean> {
    const before = await entriesOf(aside.memory);
    const message = await messageFor(reading, memory, tokens / 2, signal);
    const { status, text, usage, error } = await aside.ask(message, signal);
    signal?.throwIfAborted();
    // What reaches the step limit would reach it again, and hold up all that comes after it.
    if (status !== "done" && error?.code !== "step_limit_reached")
      throw new Failure(
        error?.code ?? status,
        `Consolidation stopped at ${name}, and will go on from there. ${error?.message ?? ""}`,
      );
    const from = reading.source.at?.conversation;
    if (
      from &&
      !(
        (await storage.getConversation(from)) &&
        remarksOf(await storage.readEvents(from, 0)).length > 0
      )
    )
      return false;

    const made = changesBetween(before, await entriesOf(aside.memory), reading.source);
    const changes = await withoutOverruled(made, reading, memory);
    await aside.memory.records.put(...changes.flatMap(({ after }) => after ?? []));
    // The model would tell of changes that were not made.
    const account =
      changes.length < made.length ? OVERRULED : text.slice(0, MAX_ACCOUNT_LENGTH).toWellFormed();
    await commit(memory.records, id, { changes, account, usage, cursors: reading.cursors });
    if (changes.length < made.length) await restart(aside.memory, memory);
    return true;
  }

  const conversations = (await ownConversations(storage)).sort((a, b) => a.updatedAt - b.updatedAt);
  for (const [done, conversation] of conversations.entries()) {
    signal?.throwIfAborted();
    onProgress?.(done, conversations.length);
    for await (const reading of readingsOf(conversation.id, memory, storage, tokens)) {
      if (await read(reading, JSON.stringify(conversation.title))) continue;
      await restart(aside.memory, memory);
      break;
    }
  }
  for await (const reading of readingsOfFacts(memory, tokens)) await read(reading, "the new facts");
}

type Entries = Map<string, NonNullable<PassChange["after"]>>;

async function entriesOf({ facts, proposals }: Memory): Promise<Entries> {
  return new Map(
    [...(await facts.list()), ...(await proposals.list())].map((each) => [each.id, each]),
  );
}

/** Makes the copy as the original is. */
async function restart(copy: Memory, original: Memory): Promise<void> {
  const stale = [...(await entriesOf(copy)).keys()].map((id) => [id, null] as const);
  const fresh = await entriesOf(original);
  await copy.records.update([], () => new Map([...stale, ...fresh]));
}

function changesBetween(earlier: Entries, later: Entries, source: Source): PassChange[] {
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((id) => {
    const [before, after] = [earlier.get(id), later.get(id)];
    if (before === after) return [];
    return {
      before,
      after: after && { ...after, source: source.at ? source : (before?.source ?? {}) },
    };
  });
}

async function messageFor(
  { material, queries, facts }: Reading,
  memory: Memory,
  tokens: number,
  signal: AbortSignal | undefined,
): Promise<string> {
  const pace = pacer(signal);
  const filter = (fact: FactRecord): boolean => !facts?.has(fact);
  const hits: [rank: number, FactRecord][] = [];
  for (const query of queries) {
    hits.push(
      ...(await memory.facts.found.search(query, { limit: FACTS_PER_QUERY, filter })).entries(),
    );
    await pace();
  }
  // There may not be room for all, so every query's best comes before any second best.
  const related = hits.sort(([a], [b]) => a - b).map(([, fact]) => fact);
  const latest = (await memory.facts.list()).filter(filter).reverse();
  const [shown = []] = portions([...new Set([...related, ...latest])], describeFact, tokens);
  const skills = (await memory.skills.list()).map(({ name }) => quoted(name)).join(", ");
  return [
    `Today is ${dateOf(Date.now())}.`,
    `Stored facts (${shown.length} of ${latest.length}):\n${shown.map(describeFact).join("\n")}`,
    skills && `Skills that exist already: ${withinTokens(skills, tokens / 4)}`,
    material,
  ]
    .filter(Boolean)
    .join("\n\n");
}
