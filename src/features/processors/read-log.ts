import * as z from "zod";
import { shortened } from "../../agent/tokens";
import type { ConversationEvent } from "../../log/events";
import { builtInTool, count } from "../../tools/tool";

const LISTED_LENGTH = 400;

/** What is kept only to talk to a server or a cache. */
const HIDDEN = ["echo", "sent", "image"];

const lineOf = (event: ConversationEvent): string =>
  JSON.stringify(
    Object.fromEntries(Object.entries(event).filter(([key]) => !HIDDEN.includes(key))),
  );

export const readLog = builtInTool({
  name: "read_log",
  isRare: true,
  description: "List this conversation's events, by default the latest. Give seq for one, whole.",
  input: z.object({
    seq: z.coerce.number().optional(),
    after: count("A seq"),
    type: z.string().optional(),
  }),
  async run({ seq, after, type }, { log, maxOutputLength }) {
    if (seq !== undefined) {
      const event = log[seq - 1];
      const missing = `There is no event ${seq}. The log has ${log.length}.`;
      return event ? { output: lineOf(event) } : { output: missing, failed: true };
    }
    const matching = log.slice(after).filter((event) => !type || event.type === type);
    const lines = [];
    let spare = maxOutputLength - 100;
    for (const event of after === undefined ? matching.toReversed() : matching) {
      const line = shortened(lineOf(event), LISTED_LENGTH, "…");
      spare -= line.length + 1;
      if (spare < 0) break;
      lines.push(line);
    }
    if (after === undefined) lines.reverse();
    return { output: [`${lines.length} of ${matching.length} events:`, ...lines].join("\n") };
  },
});
