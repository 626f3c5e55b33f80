// Makes room in the model's context. Nothing leaves the log.

import { FULL, nextStep, oversizedMessage, type Space, spaceIn } from "../../agent/compaction";
import { type Context, type Size, sizeOf } from "../../agent/context";
import { type History, readHistory } from "../../agent/history";
import { tokensIn, withinTokens } from "../../agent/tokens";
import { pause } from "../../base/abort";
import { codeOf, Failure, messageOf } from "../../base/failure";
import type { Reply, SummaryBasis } from "../../log/events";
import { traitsOf } from "../../log/roles";
import { threadOf } from "../../log/thread";
import { changesTo } from "../../log/trace-sent";
import { modelId } from "../../models/endpoint";
import { priced } from "../../models/facts";
import { omittedFor } from "../../models/omissions";
import { remind } from "../briefing";
import type { TurnContext } from "../turn-context";
import { loadClient, waitBeforeRetry } from "./client";
import { checksumOf, promptsOf } from "./prompt";

/** How full the window must be for a summary, by the number that have failed in this turn. */
const THRESHOLDS = [FULL, 1];

export interface Measured {
  history: History;
  size: Size;
  /** Of the next request, as the server would count them. */
  tokens: number;
  window: number;
  /** Nobody has said how large the window is. */
  isGuess: boolean;
}

export function measure({
  journal,
  models,
  model,
  tools,
  extensions,
}: Pick<TurnContext, "journal" | "models" | "model" | "tools" | "extensions">): Measured {
  const history = readHistory(journal.all, models.isSmall(model()), promptsOf(extensions));
  const size = sizeOf(history, tools().shown);
  const tokens = Math.round(size.total * size.scale);
  const isGuess = models.statedWindow(model()) === undefined;
  return { history, size, tokens, window: models.window(model()), isGuess };
}

export function isTimeToCompact(
  { journal }: TurnContext,
  { size, tokens, window }: Measured,
): boolean {
  const threshold = THRESHOLDS[journal.state.turn?.failedSummaries ?? 0] ?? Infinity;
  // If the tools alone fill the window, a summary at every step would not help.
  return tokens > window * threshold && size.total - size.fixed > spaceIn(window, size).room;
}

/** Says whether it made room. Rejects if a summary fails, which changes nothing. */
export async function compact(
  context: TurnContext,
  reason: "filling" | "refused" | "asked",
): Promise<boolean> {
  const { journal, models, signal } = context;
  await models.learn(context.model(), signal);
  // The server's count is of no use once the first summary is in.
  const { size } = measure(context);
  const space = (): Space => spaceIn(models.window(context.model()), size);

  let madeRoom = await fileOversized(context, space());
  if (madeRoom && reason !== "asked" && !isTimeToCompact(context, measure(context))) return true;

  for (let clipped = false; !clipped; ) {
    signal.throwIfAborted();
    const history = readHistory(journal.all);
    const basis = { upTo: journal.all.length, space: space(), thorough: reason !== "filling" };
    const step = nextStep(history, threadOf(journal.all), basis.space, basis.thorough);
    if (!step) break;
    const { request, maxSummaryTokens, compaction } = step;
    let reply: Reply | undefined;
    let { omitted } = journal.state.sent;
    const cost = () => ({
      ...(reply && { usage: reply.usage }),
      ...changesTo(journal.state.sent, { omitted }),
    });
    try {
      reply =
        request &&
        (await summarize(context, request, basis, (fields) => {
          omitted = fields;
        }));
      if (reply?.text.trim() === "") throw new Failure("empty_summary", "The model wrote nothing.");
    } catch (cause) {
      const error = { code: codeOf(cause), message: messageOf(cause) };
      const sent = tokensIn(JSON.stringify(request)) * size.scale;
      if (error.code === "context_overflow" && models.refused(context.model(), sent, error.message))
        continue;
      journal.append("harness", { type: "summary_error", error, ...cost() });
      await journal.save();
      signal.throwIfAborted();
      const message = `The conversation could not be summarized to make room, and is as it was. ${error.message}`;
      throw new Failure(reason === "refused" ? "context_overflow" : error.code, message, { cause });
    }
    const summary = reply?.text.trim() ?? history.compaction?.summary ?? "";
    journal.append("harness", {
      type: "compacted",
      // A model that ignores its word limit gets some slack, but cannot fill the window again.
      summary: withinTokens(summary, Math.max(1.5 * maxSummaryTokens, space().room / 4)),
      ...compaction,
      ...cost(),
    });
    await journal.save();
    [madeRoom, clipped] = [true, compaction.clip !== undefined];
  }
  // The summary may have replaced the reminders. After a refusal there may be no room for them.
  if (madeRoom && reason === "filling") await remind(context);
  return madeRoom;
}

/** Unless it is `thorough`, the turn can go on for now, so a busy server is not waited for. */
async function summarize(
  { journal, model, models, signal }: TurnContext,
  request: Context,
  basis: Omit<SummaryBasis, "checksum">,
  onSend: (omitted: string[]) => void,
): Promise<Reply> {
  const { complete } = await loadClient();
  for (let retries = 0; ; retries++) {
    const options = model();
    const tokens = tokensIn(JSON.stringify(request));
    const tuning = models.tuning(options, tokens);
    journal.append("harness", {
      type: "summary_start",
      model: modelId(options),
      basis: { ...basis, checksum: checksumOf(request) },
      ...changesTo(journal.state.sent, { omitted: omittedFor(options), tuning }),
    });
    await journal.save();
    try {
      const prompt = { ...request, tools: [], tuning };
      const reply = await complete(options, prompt, signal, () => {}, onSend);
      return { ...reply, usage: priced(reply.usage, models.facts(options)) };
    } catch (error) {
      if (models.lowerOutput(options, tuning, tokens, messageOf(error))) continue;
      const wait = basis.thorough ? waitBeforeRetry(error, retries) : undefined;
      if (wait === undefined) throw error;
      await pause(wait, signal);
      signal.throwIfAborted();
    }
  }
}

/** Moves the messages that leave no room into the workspace, where tools can read them in parts. */
async function fileOversized({ journal, files }: TurnContext, space: Space): Promise<boolean> {
  if (traitsOf(journal.state.role).isAside) return false;
  const tried = new Set<number>();
  for (;;) {
    const log = journal.all;
    const history = readHistory(log);
    const isWhole = (seq: number): boolean => {
      const event = log[seq - 1];
      return event?.type === "user_message" && history.words.get(seq) === event.text;
    };
    const filed = oversizedMessage(history, space, (seq) => isWhole(seq) && !tried.has(seq));
    if (filed === undefined) return tried.size > 0;
    tried.add(filed);
    await files.exclusively(async (latest) => {
      let path = `message-${filed}.txt`;
      while (await latest.has(path)) path = `long-${path}`;
      const edit = await latest.edit({ [path]: history.words.get(filed) ?? "" });
      if (edit)
        journal.append("harness", { type: "files_changed", filed, ...edit.change }, edit.objects);
    });
  }
}
