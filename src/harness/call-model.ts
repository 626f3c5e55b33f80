import { wasCut } from "../agent/cut-prompt";
import { pause } from "../base/abort";
import { codeOf, Failure, messageOf } from "../base/failure";
import type { EventOf, Reply } from "../log/events";
import { changesTo } from "../log/trace-sent";
import { priced } from "../models/facts";
import { ModelFailure } from "../models/model";
import { compact, isTimeToCompact, measure } from "./compact";
import { hasPictures, mayBeOverPictures } from "./conversation-pictures";
import { faultBehind, faultIn, givingUp, MAX_CORRECTIONS } from "./corrections";
import { SMALLEST_WINDOW } from "./known-models";
import { loadClient, waitBeforeRetry } from "./model-client";
import { type StartedRequest, startRequest } from "./start-request";
import type { TurnContext } from "./turn-context";

/** What the attempts so far have shown, and changed. */
interface Attempts {
  waits: number;
  cannotCompact?: boolean;
  dropEchoes?: boolean;
  /** For when the pictures turn out not to be the cause. */
  restorePictures?(): void;
}

/** What a failed attempt adds to its `model_error`. */
type Failed = Pick<EventOf<"model_error">, "error" | "retryInMs" | "usage" | "correction">;

/**
 * Logs every attempt and then the reply. After a correction it leaves the request open, since
 * the next try is a step of its own. Rejects with the last attempt's failure.
 */
export async function callModel(
  context: TurnContext,
  request: EventOf<"model_request">,
): Promise<void> {
  const { journal, live, models, signal } = context;
  const { complete } = await loadClient();
  const attempts: Attempts = { waits: 0 };

  for (;;) {
    const started = await prepare(context, request, attempts);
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

    let reply: Reply | undefined;
    let error: unknown;
    try {
      reply = await complete(options, prompt, signal, live.add.bind(live), (fields) => {
        omitted = fields;
      });
      reply.usage = priced(reply.usage, models.facts(options));
      error = cutFailure(context, started, reply);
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

    const { preface = "", retryInMs, needsRoom } = recover(context, started, error, attempts);
    const message = preface + messageOf(error);
    logFailure({
      error: { code: codeOf(error), message },
      ...spent,
      ...(retryInMs !== undefined && { retryInMs }),
    });
    if (needsRoom) {
      attempts.cannotCompact = !(await compact(context, "refused"));
      if (!attempts.cannotCompact || hasPictures(prompt.messages)) continue;
    }
    if (retryInMs === undefined || needsRoom) {
      attempts.restorePictures?.();
      throw error;
    }
    await journal.save();
    await pause(retryInMs, signal);
  }
}

async function prepare(
  context: TurnContext,
  request: EventOf<"model_request">,
  attempts: Attempts,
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
  // The user may have chosen another meanwhile.
  if (context.model() !== options) return prepare(context, request, attempts);
  const dropEchoes = attempts.dropEchoes === true;
  attempts.dropEchoes &&= false;
  return startRequest(context, request, options, measured, dropEchoes);
}

/** A reply to a prompt that the server has cut is not taken. It lowers the window instead. */
function cutFailure(
  { models }: TurnContext,
  { options, prompt, measured, countedBefore }: StartedRequest,
  { usage }: Reply,
): Failure | undefined {
  const { tokens, size } = measured;
  const now = usage.inputTokens;
  if (usage.estimated || now >= tokens || tokens < SMALLEST_WINDOW) return undefined;
  if (!wasCut(prompt, { now, before: countedBefore, fixed: size.fixed })) return undefined;
  const { window = Infinity } = models.facts(options);
  models.lowerWindow(options, window < tokens ? window : Math.max(now, countedBefore ?? 0));
  const remedy = models.remedy(options) ?? "Give the model a larger window at its server.";
  return new Failure(
    "context_overflow",
    `The server read only ${now.toLocaleString("en")} of about ${tokens.toLocaleString("en")} tokens, and dropped the rest. ${remedy}`,
  );
}

/** Changes what a failure calls for. Without `retryInMs` or `needsRoom`, nothing is left to try. */
function recover(
  { models, pictures }: TurnContext,
  { start, options, model, prompt, measured }: StartedRequest,
  error: unknown,
  attempts: Attempts,
): { preface?: string; retryInMs?: number; needsRoom?: boolean } {
  const [code, message] = [codeOf(error), messageOf(error)];
  const hasEchoes = prompt.messages.some((each) => each.role === "assistant" && each.echo);
  if (code === "stale_thinking" && hasEchoes) {
    attempts.dropEchoes = true;
    return { preface: "Going on without its earlier thinking. ", retryInMs: 0 };
  }
  const limit = models.lowerOutput(options, prompt.tuning ?? {}, message);
  if (limit) {
    const preface = `Going on with replies of at most ${limit.toLocaleString("en")} tokens. `;
    return { preface, retryInMs: 0 };
  }

  const isOverflow = code === "context_overflow";
  const retryInMs = waitBeforeRetry(error, attempts.waits++);
  const isFinal = isOverflow ? attempts.cannotCompact === true : retryInMs === undefined;
  if (hasPictures(prompt.messages) && mayBeOverPictures(error, isFinal, models.facts(options))) {
    attempts.restorePictures = pictures.withhold(model, start.seq);
    const preface = "Going on without the images, which this model may not take. ";
    return { preface, retryInMs: 0 };
  }
  if (!isOverflow) return { retryInMs };
  if (error instanceof ModelFailure) {
    models.refused(options, measured.tokens, message);
    return { needsRoom: true };
  }
  // Unlike a refusal, a cut is news to the user, so the chat shows it.
  return { needsRoom: true, retryInMs: 0 };
}
