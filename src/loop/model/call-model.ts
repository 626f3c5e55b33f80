import { pause } from "../../base/abort";
import { codeOf, messageOf } from "../../base/failure";
import type { EventOf } from "../../log/events";
import { changesTo } from "../../log/trace-sent";
import { priced } from "../../models/facts";
import type { Completion } from "../../models/model";
import type { TurnContext } from "../turn-context";
import { loadClient } from "./client";
import { compact, isTimeToCompact, measure } from "./compact";
import { faultBehind, faultIn, givingUp, MAX_CORRECTIONS } from "./corrections";
import { hasImages } from "./images";
import { PromptCut, promptCut, recover, type Tries } from "./retries";
import { type StartedRequest, startRequest } from "./start-request";

/** What a failed try adds to its `model_error`. */
type Failed = Pick<EventOf<"model_error">, "error" | "retryInMs" | "usage" | "correction">;

/**
 * Logs every try and then the reply. After a correction it leaves the request open, since
 * the next try is a step of its own. Rejects with the last try's failure.
 */
export async function callModel(
  context: TurnContext,
  request: EventOf<"model_request">,
): Promise<void> {
  const { journal, live, models, signal } = context;
  const { complete } = await loadClient();
  const tries: Tries = { waits: 0 };

  for (;;) {
    const started = await prepare(context, request, tries);
    const { options, model, prompt } = started;
    let { omitted } = journal.state.sent;
    const logFailure = (failed: Failed): void =>
      void journal.append("harness", {
        type: "model_error",
        request: request.seq,
        ...failed,
        text: live.current.text,
        ...(live.current.reasoning && { reasoning: live.current.reasoning }),
        ...changesTo(journal.state.sent, { omitted }),
      });

    let reply: Completion | undefined;
    let error: unknown;
    try {
      reply = await complete(options, prompt, signal, live.add.bind(live), (fields) => {
        omitted = fields;
      });
      reply.usage = priced(reply.usage, models.facts(options));
      error = promptCut(context, started, reply);
    } catch (thrown) {
      error = thrown;
    }
    const spent = reply && { usage: reply.usage };

    const fault = reply && !error ? faultIn(reply, prompt, context) : faultBehind(error);
    if (fault) {
      const isLast = (journal.state.turn?.corrections ?? 0) >= MAX_CORRECTIONS;
      logFailure({ ...spent, ...(isLast ? { error: fault.error } : { ...fault, retryInMs: 0 }) });
      if (isLast) throw givingUp(fault, prompt);
      return;
    }
    if (reply && !error) {
      models.accepted();
      const answer = { type: "model_reply", request: request.seq, model, ...reply } as const;
      journal.append("model", { ...answer, ...changesTo(journal.state.sent, { omitted }) });
      return;
    }

    const recovery = recover(context, started, error, tries);
    const { afterMs, preface = "" } = recovery.next === "retry" ? recovery : {};
    logFailure({
      error: { code: codeOf(error), message: preface + messageOf(error) },
      ...spent,
      // The chat shows only tries that have `retryInMs`, and the user should see a cut prompt.
      ...((afterMs !== undefined || error instanceof PromptCut) && { retryInMs: afterMs ?? 0 }),
    });
    if (afterMs !== undefined) {
      await journal.save();
      await pause(afterMs, signal);
      continue;
    }
    if (recovery.next === "compact") {
      tries.cannotCompact = !(await compact(context, "refused"));
      // A request that cannot be made shorter may still pass without its images.
      const mayDropImages = hasImages(prompt.messages) && !(error instanceof PromptCut);
      if (!tries.cannotCompact || mayDropImages) continue;
    }
    tries.restoreImages?.();
    throw error;
  }
}

async function prepare(
  context: TurnContext,
  request: EventOf<"model_request">,
  tries: Tries,
): Promise<StartedRequest> {
  const options = context.model();
  await context.models.learn(options, context.signal);
  let measured = measure(context);
  if (isTimeToCompact(context, measured)) {
    // A failed summary is in the log. The request may fit all the same, and the server will say.
    await compact(context, "filling").catch(() => {});
    measured = measure(context);
  }
  context.signal.throwIfAborted();
  // The user may have chosen another model meanwhile.
  if (context.model() !== options) return prepare(context, request, tries);
  const dropEchoes = tries.dropEchoes === true;
  tries.dropEchoes &&= false;
  return startRequest(context, request, options, measured, dropEchoes);
}
