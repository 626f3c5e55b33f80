import * as z from "zod";
import { loadFailure } from "../base/failure";
import type { ConversationEvent } from "../log/events";
import { threadOf } from "../log/thread";
import { findJournals, readJournals } from "../tables/sqlite/journals";
import { builtInTool, type Offer, type Tool } from "./tool";

export function readTable({ sandbox }: Offer): Tool {
  return builtInTool({
    name: "read_table",
    description:
      "Profile a CSV, workbook, JSON, Parquet or SQLite table: columns, types, first rows and how to load it in code. Use it before analysing one.",
    // Loose, so that an option beside the path is used or refused, and never ignored.
    input: z.looseObject({
      path: z.string(),
      options: z.looseObject({}).optional().describe('Such as {"sheet":"Q1"}'),
    }),
    async run({ path, options, ...beside }, { files, log, seesFrom, signal, maxOutputLength }) {
      const given = { ...beside, ...options };
      const bytes = await files.read(path);
      const journals = await readJournals(files, await findJournals(files, path));
      const { startTableWorker } = await import("../tables/start-worker").catch((error) => {
        throw loadFailure(error);
      });
      const done = new AbortController();
      const { profile } = startTableWorker(AbortSignal.any([signal, done.signal]));
      const hints = {
        maxLength: maxOutputLength,
        hasModule: Boolean(sandbox.dataModule),
        isRepeat: Object.keys(given).length === 0 && hasProfile(threadOf(log), seesFrom),
      };
      return {
        output: await profile(bytes, path, given, hints, journals).finally(() => done.abort()),
      };
    },
  });
}

/** Whether the model can still see one that was made for the present sandbox. */
function hasProfile(thread: readonly ConversationEvent[], seesFrom: number): boolean {
  const since = Math.max(seesFrom, thread.findLast(({ type }) => type === "configured")?.seq ?? 0);
  const calls = new Set(
    thread.flatMap((event) =>
      event.type === "tool_request" && event.name === "read_table" && event.seq >= since
        ? event.seq
        : [],
    ),
  );
  return thread.some(
    (event) => event.type === "tool_result" && calls.has(event.request) && !event.failed,
  );
}
