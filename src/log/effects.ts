import type { ConversationEvent } from "./events";

const MAX_LISTED = 20;

/** The calls that began to act outside after event `after`, a line each. Nothing undoes them. */
export function effectsAfter(
  log: readonly ConversationEvent[],
  after: number,
  end = log.length,
): string[] {
  const outputs = new Map<number, string | undefined>();
  for (const event of log.slice(after, end)) {
    if (event.type === "tool_start" && event.outside) outputs.set(event.request, undefined);
    if (event.type === "tool_result" && outputs.has(event.request))
      outputs.set(event.request, outputs.get(event.request) ?? event.output);
  }
  const lines = [...outputs].slice(-MAX_LISTED).flatMap(([seq, output]) => {
    const request = log[seq - 1];
    return request?.type === "tool_request" ? describeEffect(request, output) : [];
  });
  const more = outputs.size - lines.length;
  return more > 0 ? [`${more} earlier calls`, ...lines] : lines;
}

export function describeEffect(
  { name, input }: { name: string; input: unknown },
  output: string | undefined,
): string {
  const given = JSON.stringify(input).slice(0, 200);
  return `${name}(${given}): ${output?.slice(0, 400) ?? "outcome unknown"}`.toWellFormed();
}
