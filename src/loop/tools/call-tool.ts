// One path for every call, whether the model or its code made it: check, ask, log, run, log.

import { untilAborted } from "../../base/abort";
import { codeOf, Failure, messageOf } from "../../base/failure";
import { type ConversationEvent, type CutOff, type EventOf, isJsonObject } from "../../log/events";
import { isDeeper, MAX_VALUE_NESTING } from "../../log/nesting";
import { threadOf } from "../../log/thread";
import { callRecord } from "../../log/tool-calls";
import { forCode } from "../../log/withdrawn";
import { withInstalled } from "../../packages/packages";
import type { RunResult, Work } from "../../sandbox/sandbox";
import type { Tool, ToolResult } from "../../tools/tool";
import type { Snapshot } from "../../workspace/snapshot";
import { describeCutOff, describeHostCalls, fateOf } from "../recovery";
import type { TurnContext } from "../turn-context";
import { isHeld, keepIfUndelivered } from "./held";
import { callContext, checkNotRefused, checkPermission } from "./permissions";
import { warningFor } from "./repeats";
import { isOvertaken, overtaken, untilOvertaken } from "./steering";
import { maxOutputLength, recordResult, type Started } from "./tool-result";

type Request = EventOf<"tool_request">;

/** How a call was cut off, by its failure's code. */
const CUT_OFFS: Record<string, CutOff> = { overtaken: "stopped", outcome_unknown: "unknown" };

/** Rejects only if storage fails or the call is held. Any other trouble is a result that the model can act on. */
export async function callTool(context: TurnContext, made: Request): Promise<ToolResult> {
  const { journal, files, signal } = context;
  const asEdited = (): Request => callRecord(journal.all, made).request;
  let request = asEdited();
  const call = callContext(context, request);
  let started: Started | undefined;
  let result: ToolResult;
  let isParallel = false;

  try {
    checkNotRefused(context, request);
    const tool = findTool(context, request);
    isParallel = tool.isParallel === true;
    let run = await tool.prepare(request.input);
    const risk = await (tool.risk && untilAborted(tool.risk(), signal));
    const postponed = context.isTentative && tool.postpone?.();
    await untilOvertaken(context, request, (signal) =>
      checkPermission({ ...context, signal }, tool, request, risk),
    );
    signal.throwIfAborted();
    if (isOvertaken(context, request)) throw overtaken();
    if (asEdited().input !== request.input) {
      request = asEdited();
      run = await tool.prepare(request.input);
    }
    if (postponed) {
      await recordResult(context, request, postponed, undefined);
      return postponed;
    }

    const { language } = tool;
    const { setup } = context;
    const provider = language
      ? setup.python
      : tool.runsCode && setup.sandbox(journal.state.sandbox);
    const sandbox = provider && { sandbox: provider.name };
    const outside = tool.actsOutside || provider?.network;
    const start = journal.append("harness", {
      type: "tool_start",
      request: request.seq,
      ...sandbox,
      ...(outside && { outside }),
      ...(tool.isHost && { identity: call.identity }),
    });
    if (sandbox) context.live.begin(start.seq);
    await journal.save();

    // Take in the files that jobs wrote. A run does that itself, and a host call may be inside a run.
    if (language || (!tool.runsCode && !tool.actsOutside))
      await untilAborted(context.sandbox.sync(), signal);
    const snapshot = files.latest;
    const installed = files.packages.filesOf(snapshot);
    started = { before: snapshot, ranCode: false };
    result = await run({
      ...call,
      request,
      files: snapshot,
      installed,
      readText: async (path) =>
        (await files.savedOutput(path)) ??
        (await withInstalled(snapshot, installed, path)).readText(path),
      async runInSandbox(work) {
        const { before, ...run } = await runInSandbox(context, request, work, language);
        started = { before, ranCode: true, image: run.image, language };
        return run;
      },
      log: forCode(journal.events, journal.state),
      openBackground: () => untilAborted(context.sandbox.openBackground(), signal),
      maxOutputLength: maxOutputLength(context),
      seesFrom: journal.state.seesFrom,
      isRiskAccepted: risk !== undefined,
    });
    if (sandbox && result.failed) {
      result.output += describeHostCalls(callRecord(journal.events, request));
    }
  } catch (error) {
    await journal.save();
    if (isHeld(error) && !signal.aborted) throw error;
    if (!signal.aborted) keepIfUndelivered(context, request, error);
    const record = callRecord(journal.events, request);
    const output = signal.aborted
      ? describeCutOff(record, messageOf(signal.reason))
      : (messageOf(error) || "The tool failed.") + describeHostCalls(record);
    result = { output, failed: true, cutOff: CUT_OFFS[codeOf(error)] };
  }

  if (result.failed && signal.aborted)
    result.cutOff = fateOf(callRecord(journal.all, request), "stopped");
  else if (result.failed && result.cutOff !== "stopped")
    result.output += warningFor(request, journal.state.turn);
  await recordResult(context, request, result, started);
  if (started?.ranCode) context[started.language ?? "sandbox"].resultLogged();
  // Save now, since the calls beside it may take much longer.
  if (isParallel) await journal.save();
  return result;
}

function findTool({ tools }: TurnContext, { name, input }: Request): Tool {
  const tool = tools().all.find((each) => each.name === name);
  if (!tool) {
    const names = tools()
      .shown.map((each) => each.name)
      .join(", ");
    throw new Failure(
      "unknown_tool",
      `There is no tool named ${JSON.stringify(name)}. The tools are: ${names || "(none)"}.`,
    );
  }
  if (!isJsonObject(input)) {
    const given = typeof input === "string" ? input : JSON.stringify(input);
    throw new Failure(
      "bad_input",
      `The arguments are not a valid JSON object, so nothing was done. If they were cut off, send less at a time. They began: ${given.slice(0, 200)}`,
    );
  }
  return tool;
}

async function runInSandbox(
  context: TurnContext,
  parent: Request,
  work: Work,
  language: Tool["language"],
): Promise<RunResult & { before: Snapshot }> {
  const { journal, live, signal } = context;
  const sandbox = context[language ?? "sandbox"];
  const ended = new AbortController();
  const fromCode = { ...context, signal: AbortSignal.any([signal, ended.signal]) };
  const unfinished = new Set<Promise<unknown>>();

  async function callHost(name: string, input: unknown): Promise<unknown> {
    fromCode.signal.throwIfAborted();
    if (isDeeper(input, MAX_VALUE_NESTING))
      throw new Failure("bad_input", `The input nests more than ${MAX_VALUE_NESTING} deep.`);
    // Through JSON, so that the log holds exactly what the tool gets, from any sandbox.
    const logged: unknown = JSON.parse(JSON.stringify(input ?? {}));
    const request = journal.append("code", {
      type: "tool_request",
      name,
      input: logged,
      parent: parent.seq,
    });
    const calling = callTool(fromCode, request).finally(() => journal.save());
    unfinished.add(calling);
    const { failed, output, value } = await calling.finally(() => unfinished.delete(calling));
    if (failed) throw new Error(output);
    return value;
  }

  try {
    const result = await sandbox.run({
      work: { ...work, image: journal.state[language ? "pythonImage" : "image"] },
      callHost,
      signal,
      onOutput: (text) => live.add("output", text),
    });
    // The first run has no variables to lose.
    const isEarlierRun = (event: ConversationEvent): boolean =>
      event.type === "tool_request" && event.name === parent.name && event.seq < parent.seq;
    return { ...result, fresh: result.fresh && threadOf(journal.events).some(isEarlierRun) };
  } finally {
    ended.abort(new Failure("run_ended", "The run that made this call ended."));
    await Promise.allSettled(unfinished);
  }
}
