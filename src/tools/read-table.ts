import * as z from "zod";
import { loadFailure } from "../base/failure";
import { builtInTool, type Surroundings, type Tool } from "./tool";

export function readTable({ sandbox }: Surroundings): Tool {
  return builtInTool({
    name: "read_table",
    description:
      "Profile a CSV, TSV, xlsx, JSON or JSONL table: columns, types, first rows and how to load it in code. Use it before analysing one.",
    // Loose, so that an option beside the path is used or refused, and never ignored.
    input: z.looseObject({
      path: z.string(),
      options: z.looseObject({}).optional().describe('Such as {"sheet":"Q1"}'),
    }),
    async run({ path, options, ...beside }, { files, signal, maxOutputLength }) {
      const given = { ...beside, ...options };
      const bytes = await files.read(path);
      const { startTableWorker } = await import("../tables/start-worker").catch((error) => {
        throw loadFailure(error);
      });
      const done = new AbortController();
      const { profile } = startTableWorker(AbortSignal.any([signal, done.signal]));
      const hints = { maxLength: maxOutputLength, hasModule: Boolean(sandbox.dataModule) };
      return { output: await profile(bytes, path, given, hints).finally(() => done.abort()) };
    },
  });
}
