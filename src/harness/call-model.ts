import { buildContext } from "../agent/context";
import { pause } from "../base/abort";
import { codeOf, loadFailure, messageOf } from "../base/failure";
import type { EventOf } from "../log/events";
import { ModelFailure, modelId } from "../models/model";
import type { TurnContext } from "./turn-context";

const RETRY_WAITS_MS = [1000, 2000, 4000];

/** A server that asks for more is better reported than waited for. */
const MAX_RETRY_WAIT_MS = 60_000;

let client: Promise<typeof import("../models/complete")> | undefined;

/** Logs every attempt and then the reply. Rejects with the last attempt's failure. */
export async function callModel(
  context: TurnContext,
  request: EventOf<"model_request">,
): Promise<void> {
  const { journal, live, signal } = context;
  client ??= import("../models/complete");
  const { complete } = await client.catch((error: unknown) => {
    client = undefined;
    throw loadFailure(error);
  });

  for (let attempt = 0; ; attempt++) {
    signal.throwIfAborted();
    const options = context.model();
    const model = modelId(options);
    const tools = context.tools();
    const start = journal.append("harness", { type: "model_start", request: request.seq, model });
    live.begin(start.seq);
    await journal.save();

    const { system, messages } = buildContext(journal.events.slice(0, start.seq));
    const prompt = {
      system: [system, request.instructions].filter(Boolean).join("\n\n"),
      messages,
      tools,
      usedCallIds: journal.events.flatMap(
        (event) => (event.type === "tool_request" && event.callId) || [],
      ),
    };
    try {
      const reply = await complete(options, prompt, signal, (part, delta) => live.add(part, delta));
      journal.append("model", { type: "model_reply", request: request.seq, model, ...reply });
      return;
    } catch (error) {
      const retryInMs = waitBeforeRetry(error, attempt);
      journal.append("harness", {
        type: "model_error",
        request: request.seq,
        error: { code: codeOf(error), message: messageOf(error) },
        text: live.current.text,
        ...(live.current.reasoning && { reasoning: live.current.reasoning }),
        ...(retryInMs !== undefined && { retryInMs }),
      });
      if (retryInMs === undefined) throw error;
      await journal.save();
      await pause(retryInMs, signal);
    }
  }
}

function waitBeforeRetry(error: unknown, attempt: number): number | undefined {
  const backOff = RETRY_WAITS_MS[attempt];
  if (backOff === undefined || !(error instanceof ModelFailure) || !error.retry) return undefined;
  const wait = Math.max(error.retry.afterMs ?? 0, backOff);
  return wait > MAX_RETRY_WAIT_MS ? undefined : wait;
}
