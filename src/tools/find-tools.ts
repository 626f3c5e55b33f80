import * as z from "zod";
import { builtInTool, type Tool } from "./tool";

const MAX_FOUND = 8;
const MAX_SUMMARY_LENGTH = 240;

/** Stands in for the rare built-in tools, and for host tools whose schemas would fill the prompt. */
export function findTools(deferred: readonly Tool[]): Tool {
  return builtInTool({
    name: "find_tools",
    description: `Search ${deferred.length} more tools by what they do, and load the matches. Look here before you say that you cannot. ${summaryOf(deferred)}`,
    input: z.object({ query: z.string() }),
    async run({ query }, { signal, maxOutputLength }) {
      const { describeMatches, search } = await import("./tool-search");
      const found = (await search(deferred, query, signal)).slice(0, MAX_FOUND);
      if (found.length === 0) return { output: "No tool matches. Other words may find one." };
      return describeMatches(found, maxOutputLength);
    },
  });
}

/** The sources' names, or else the tools' own: a hint at what there is, of a bounded size. */
function summaryOf(tools: readonly Tool[]): string {
  const names = [...new Set(tools.map(({ source, name }) => source?.name ?? name))].join(", ");
  const kept =
    names.length > MAX_SUMMARY_LENGTH
      ? `${names.slice(0, names.lastIndexOf(",", MAX_SUMMARY_LENGTH))}…`
      : names;
  return `They include: ${kept}`;
}
