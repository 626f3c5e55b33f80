// Asks each source for its tools as a turn starts. One that fails is named, and the turn goes on.

import { untilAborted } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { messageOf } from "../../base/failure";
import type { EventBody } from "../../log/events";
import type { ListedSource } from "../../log/state";
import type { HostTool, ToolSource } from "../../tools/api";
import { hostToolProblems } from "../../tools/check-host-tools";
import { fingerprintOf } from "../../tools/fingerprint";
import { fromHostTool } from "../../tools/host-tool";
import type { Tool } from "../../tools/tool";

const LIST_MS = 10_000;
const MAX_TOOLS = 5000;
const MAX_NAMED = 8;
const MAX_PROBLEM_LENGTH = 600;

export interface Listing {
  source: ToolSource;
  tools: Tool[];
  /** Why it has no tools. */
  failure?: string;
  /** Why some were left out. */
  skipped: string[];
}

/** `taken` are the names of the application's own tools. */
export async function listSources(
  sources: readonly ToolSource[],
  taken: readonly string[],
  stop: AbortSignal,
): Promise<Listing[]> {
  const answers = await Promise.allSettled(sources.map((source) => ask(source, stop)));
  stop.throwIfAborted();
  const names = new Set(taken);
  return sources.map((source, index) => {
    const answer = answers[index];
    if (answer?.status !== "fulfilled")
      return {
        source,
        tools: [],
        skipped: [],
        failure: messageOf(answer?.reason).slice(0, MAX_PROBLEM_LENGTH),
      };
    const skipped: string[] = [];
    const tools = answer.value.flatMap((tool) => {
      const [problem] = names.has(tool?.name) ? ["its name is taken"] : hostToolProblems([tool]);
      if (problem)
        skipped.push(
          `${String(tool?.name).slice(0, 64)} (${problem.replace("tools.0.", "").slice(0, 200)})`,
        );
      else names.add(tool.name);
      return problem ? [] : fromHostTool(tool, source);
    });
    return { source, tools, skipped };
  });
}

async function ask(source: ToolSource, stop: AbortSignal): Promise<HostTool[]> {
  const late = new AbortController();
  const signal = AbortSignal.any([stop, late.signal]);
  const cancel = countDown(LIST_MS, () =>
    late.abort(new Error(`It did not list them in ${LIST_MS / 1000} s.`)),
  );
  try {
    const tools = await untilAborted(source.listTools({ signal }), signal);
    if (!Array.isArray(tools)) throw new Error("listTools did not give a list.");
    if (tools.length > MAX_TOOLS)
      throw new Error(`It has ${tools.length}, and the limit is ${MAX_TOOLS}.`);
    return tools;
  } finally {
    cancel();
  }
}

const someOf = (names: readonly string[]): string =>
  names.slice(0, MAX_NAMED).join(", ") +
  (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "");

/** The event to append, unless the log knows all of it. `revoked` tools have just lost a grant. */
export async function newsOf(
  { source: { name: source }, tools, failure, skipped }: Listing,
  known: ListedSource | undefined,
  revoked: readonly string[],
): Promise<EventBody[]> {
  if (failure !== undefined)
    return [
      {
        type: "tools_listed",
        source,
        notice: `The tools of ${source} are missing from this turn. ${failure}`,
      },
    ];

  const now = new Map(
    await Promise.all(
      tools.map(async (tool): Promise<[string, string]> => [tool.name, await fingerprintOf(tool)]),
    ),
  );
  const before = new Map(known?.tools ?? now);
  const news = {
    Added: [...now.keys()].filter((name) => !before.has(name)),
    Changed: [...now.keys()].filter(
      (name) => before.has(name) && before.get(name) !== now.get(name),
    ),
    Removed: [...before.keys()].filter((name) => !now.has(name)),
    "No longer always allowed": revoked.filter((name) => now.has(name)),
  };
  const changes = Object.entries(news).flatMap(([what, names]) =>
    names.length > 0 ? `${what}: ${someOf(names)}.` : [],
  );
  if (known?.tools && !known.isDown && changes.length === 0) return [];

  const notice = [
    known?.isDown && `${source} is back.`,
    changes.length > 0 && `${source} has changed its tools. ${changes.join(" ")}`,
    skipped.length > 0 && `These tools of ${source} cannot be used: ${someOf(skipped)}.`,
  ]
    .filter(Boolean)
    .join(" ");
  return [{ type: "tools_listed", source, tools: [...now], ...(notice && { notice }) }];
}
