import { type ConversationEvent, isJsonObject } from "./events";

const MAX_LISTED = 20;

/** The calls that began to act outside after event `after`, a line each. Nothing undoes them. */
export function effectsAfter(
  log: readonly ConversationEvent[],
  after: number,
  end = log.length,
): string[] {
  const outputs = new Map<number, string | undefined>();
  const edits = new Map<number, unknown>();
  const inherited: string[] = [];
  for (const event of log.slice(after, end)) {
    if (event.type === "forked" || event.type === "child_end")
      inherited.push(...(event.effects ?? []));
    if (event.type === "folder_synced" && event.write?.changed)
      inherited.push(`Files were written to the folder ${JSON.stringify(event.name)}.`);
    if (event.type === "approval" && event.input) edits.set(event.request, event.input);
    if (event.type === "tool_start" && event.outside) outputs.set(event.request, undefined);
    if (event.type === "approval_request" && event.problem) outputs.delete(event.request);
    if (event.type === "tool_result" && outputs.has(event.request))
      outputs.set(event.request, outputs.get(event.request) ?? event.output);
  }
  const own = [...outputs].slice(-MAX_LISTED).flatMap(([seq, output]) => {
    const made = log[seq - 1];
    if (made?.type !== "tool_request") return [];
    return describeEffect({ ...made, input: edits.get(seq) ?? made.input }, output);
  });
  const lines = [...new Set(inherited), ...own].slice(-MAX_LISTED);
  return inherited.length + outputs.size > MAX_LISTED ? ["(and earlier calls)", ...lines] : lines;
}

export function describeEffect(
  { name, input }: { name: string; input: unknown },
  output: string | undefined,
): string {
  const fields = Object.entries(isJsonObject(input) ? input : { input });
  const given = fields
    .map(([field, value]) => `${field}: ${JSON.stringify(value)}`)
    .join(", ")
    .slice(0, 200);
  return `${name}(${given}): ${output?.slice(0, 400) ?? "outcome unknown"}`.toWellFormed();
}
