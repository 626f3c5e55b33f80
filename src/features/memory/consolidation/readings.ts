// What consolidation has yet to read, in portions that fit the model's window.
import { dateOf, describeFact, quoted } from "../../../agent/notices";
import { tokensIn, withinTokens } from "../../../agent/tokens";
import { isScripted } from "../../../log/events";
import { type Remark, remarksOf } from "../../../log/remarks";
import { stretchesOf } from "../../../storage/lineage";
import type { CursorRecord, FactRecord, Source } from "../../../storage/memory-records";
import type { Storage } from "../../../storage/storage";
import type { Memory } from "../memory";
import { cursorId, FACTS_CURSOR } from "../passes";

const MAX_CALL_TOKENS = 60;

export interface Reading {
  material: string;
  /** To find the stored facts that bear on it. */
  queries: string[];
  /** Those that the material itself shows. */
  facts?: ReadonlySet<FactRecord>;
  /** What the user says in it. */
  said: Remark[];
  /** The time that it reaches to. */
  until: number;
  source: Source;
  /** Where reading goes on from, once this is done. */
  cursors: CursorRecord[];
}

/** Only finished turns are read, and what forks share is read once. */
export async function* readingsOf(
  id: string,
  { passes, records }: Memory,
  storage: Storage,
  tokens: number,
): AsyncGenerator<Reading> {
  const own = await passes.readUpTo(id);
  if (own > 0 && !(await storage.readEvents(id, own)).some(({ type }) => type === "turn_end"))
    return;
  const log = await storage.readEvents(id, 0);
  if (log.every((event) => event.type !== "model_start" || isScripted(event.model))) return;
  const end = log.findLast(({ type }) => type === "turn_end")?.seq ?? 0;

  const forks = new Map((await storage.listForks()).map((fork) => [fork.id, fork]));
  const stretches = await Promise.all(
    (await stretchesOf({ forkOf: async (id) => forks.get(id) }, { id, after: 0, end })).map(
      async (stretch) => ({ ...stretch, read: await passes.readUpTo(stretch.id) }),
    ),
  );
  // The turn that a retracted fact came from would teach it again.
  const sources = (await records.list("retraction")).flatMap(({ source: { at } }) =>
    at && stretches.some(({ id, end }) => id === at.conversation && at.seq <= end) ? at.seq : [],
  );
  const ends = log.filter(({ type }) => type === "turn_end");
  const turnOf = (seq: number): number => ends.findIndex((each) => each.seq >= seq);
  const withheld = new Set(sources.map(turnOf));
  // Results and events are left out: they are long, and are where a planted order would be.
  const unread = remarksOf(log).filter(
    ({ seq, by }) =>
      by !== "result" &&
      by !== "event" &&
      (withheld.size === 0 || !withheld.has(turnOf(seq))) &&
      stretches.some(({ after, read, end }) => seq > Math.max(after, read) && seq <= end),
  );
  const describe = ({ by, time, text }: Remark): string =>
    `${dateOf(time)}, ${by}: ${quoted(withinTokens(text, by === "call" ? MAX_CALL_TOKENS : tokens / 2))}`;

  for (const portion of portions(unread, describe, tokens)) {
    const upTo = portion.at(-1) === unread.at(-1) ? end : (portion.at(-1)?.seq ?? 0);
    const said = portion.filter(({ by }) => by === "user");
    yield {
      material: ["New material, from a conversation:", ...portion.map(describe)].join("\n"),
      queries: said.map(({ text }) => text),
      said,
      until: portion.at(-1)?.time ?? 0,
      source: { at: { conversation: id, seq: (said[0] ?? portion[0]).seq } },
      cursors: stretches
        .filter(({ after }) => after < upTo)
        .map(({ id, read, end }) => cursor(id, Math.max(read, Math.min(upTo, end)))),
    };
  }
}

/** Facts that were added outside a consolidation may repeat or outdate others. */
export async function* readingsOfFacts(
  { passes, facts }: Memory,
  tokens: number,
): AsyncGenerator<Reading> {
  const [all, read] = [await facts.list(), await passes.readUpTo(FACTS_CURSOR)];
  const written = new Set(
    (await passes.list()).flatMap(({ changes }) =>
      changes.map(({ after }) => `${after?.id} ${after?.time}`),
    ),
  );
  const unread = all.filter(({ id, time }) => time > read && !written.has(`${id} ${time}`));
  if (all.length < 2) return;
  for (const portion of portions<FactRecord>(unread, describeFact, tokens)) {
    yield {
      material: [
        "These facts are newly stored. Only check them for repeats and conflicts:",
        ...portion.map(describeFact),
      ].join("\n"),
      queries: portion.map(({ text }) => text),
      facts: new Set(portion),
      said: [],
      until: Number.POSITIVE_INFINITY,
      source: {},
      cursors: [cursor(FACTS_CURSOR, portion.at(-1)?.time ?? read)],
    };
  }
}

const cursor = (of: string, upTo: number): CursorRecord => ({
  kind: "cursor",
  id: cursorId(of),
  upTo,
});

export function* portions<Item>(
  items: readonly Item[],
  describe: (item: Item) => string,
  tokens: number,
): Generator<[Item, ...Item[]]> {
  let [portion, spare]: [[Item, ...Item[]] | undefined, number] = [undefined, 0];
  for (const item of items) {
    const size = tokensIn(describe(item));
    if (portion && size <= spare) portion.push(item);
    else {
      if (portion) yield portion;
      [portion, spare] = [[item], tokens];
    }
    spare -= size;
  }
  if (portion) yield portion;
}
