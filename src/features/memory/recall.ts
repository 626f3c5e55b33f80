import { readHistory } from "../../agent/history";
import { tokensIn } from "../../agent/tokens";
import type { Turn } from "../../conversation/extension";
import { threadOf } from "../../log/thread";
import { tokensFor } from "../../loop/briefing";
import type { FactRecord } from "../../storage/memory-records";
import type { Memory } from "./memory";

const MAX_RELEVANT_FACTS = 6;

/** Those that are close to the message or meant for always, unless the model can still see them. */
export async function factsToOffer(context: Turn, memory: Memory): Promise<FactRecord[]> {
  const { journal, signal } = context;
  const all = await memory.facts.list();
  if (all.length === 0) return [];
  const thread = threadOf(journal.all);
  const last = thread.findLast(
    (event) => event.type === "user_message" || event.type === "triggered",
  );
  const message =
    last?.type === "triggered" ? `${last.prompt} ${JSON.stringify(last.data) ?? ""}` : last?.text;
  const { compaction, messages, words } = readHistory(journal.all);
  const inSight = new Set([
    ...(compaction?.words ?? []),
    ...messages.flatMap((each) => (each.role === "user" ? each.words : [])),
  ]);
  const seen = new Set(
    thread.flatMap((event) =>
      event.type === "recalled" && inSight.has(event.seq) && words.has(event.seq)
        ? event.facts.map(({ id, text }) => id + text)
        : [],
    ),
  );
  const relevant = await memory.facts.found.search(message ?? "", {
    limit: MAX_RELEVANT_FACTS,
    onlyClose: true,
    signal,
  });
  let spare = tokensFor(context, 0.06, 2000);
  return [...new Set([...relevant, ...all.filter(({ always }) => always).reverse()])].filter(
    ({ id, text }) => {
      const tokens = tokensIn(text) + 10;
      if (seen.has(id + text) || tokens > spare) return false;
      spare -= tokens;
      return true;
    },
  );
}
