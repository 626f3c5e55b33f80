// A conversation of its own judges one call. It sees nothing that the agent said or a tool returned.

import * as z from "zod";
import { shortened, tokensIn } from "../../agent/tokens";
import { messageOf } from "../../base/failure";
import type { Turn } from "../../conversation/extension";
import type { AskAside } from "../../conversation/scope";
import type { ConversationEvent, EventOf, Review } from "../../log/events";
import { threadOf } from "../../log/thread";
import { callRecords } from "../../log/tool-calls";
import type { Journal } from "../../loop/journal";
import { checksumOf } from "../../loop/model/prompt";
import { modelId } from "../../models/endpoint";
import { parseJson } from "../../models/loose-json";
import type { ModelOptions } from "../../models/model";
import type { Tool } from "../../tools/tool";

type Request = EventOf<"tool_request">;

/** Of the reviewer's window, and at most so many tokens. */
const BUDGETS = { call: [0.25, 16_000], words: [0.3, 10_000], earlier: [0.1, 3000] } as const;

const MAX_DESCRIPTION_LENGTH = 1000;
const MAX_EARLIER_LENGTH = 400;
const MAX_REASON_LENGTH = 500;

const ONE_ANSWER = { allowedTools: [], limits: { steps: 1, timeMs: 60_000 } };

const verdict = z.object({
  decision: z.enum(["allow", "deny", "ask"]),
  reason: z.string().trim().min(1),
});

const unsure = (reason: string): Review => ({ decision: "ask", reason });

/** Logs its verdict. Whatever goes wrong, the verdict is "ask". */
export async function reviewCall(
  context: Turn,
  askAside: AskAside,
  tool: Tool,
  request: Request,
): Promise<Review> {
  const { journal, setup, signal } = context;
  const model = setup.reviewModel ?? context.model();
  journal.append("harness", { type: "review_start", request: request.seq, model: modelId(model) });
  await journal.save();
  const found = await judge(context, askAside, model, tool, request).catch((error: unknown) =>
    unsure(`The review failed. ${messageOf(error)}`),
  );
  signal.throwIfAborted();
  journal.append("harness", { type: "review", request: request.seq, ...found });
  return found;
}

async function judge(
  context: Turn,
  askAside: AskAside,
  model: ModelOptions,
  tool: Tool,
  request: Request,
): Promise<Review> {
  const { journal, storage, models, signal } = context;
  await models.learn(model, signal);
  if (models.isSmall(model) && !context.setup.reviewModel)
    return unsure("This model is too small to be trusted with a review.");
  const window = models.window(model);
  // What matters could hide in the part that was cut.
  if (tokensIn(JSON.stringify(request.input)) > budgetFor("call", window))
    return unsure("The input is too long to review.");

  // A child's own messages are an agent's words.
  const { root } = context.budget;
  const { importedUpTo = 0 } = (await storage.getConversation(root.id)) ?? {};
  const description = shortened(tool.description, MAX_DESCRIPTION_LENGTH);
  const facts = {
    upTo: journal.all.length,
    rootUpTo: root.all.length,
    importedUpTo,
    window,
    description,
  };
  const question = questionAbout(request, journal, root, facts);

  const answer = await askAside("review", { ...ONE_ANSWER, model }, question, signal);
  const { status, text, usage, error } = answer;
  const { omitted, tuning } = answer.sent;
  const basis = {
    ...facts,
    checksum: checksumOf(question),
    ...(omitted.length > 0 && { omitted }),
    ...(Object.keys(tuning).length > 0 && { tuning }),
  };
  if (status !== "done")
    return { ...unsure(`The review failed. ${error?.message ?? ""}`), usage, basis };
  const { data } = verdict.safeParse(parseJson(text.trim().replace(/^```\w*\n(.*)\n```$/s, "$1")));
  if (!data) return { ...unsure("The reviewer's answer could not be read."), usage, basis };
  return { ...data, reason: shortened(data.reason, MAX_REASON_LENGTH), usage, basis };
}

const budgetFor = (part: keyof typeof BUDGETS, window: number): number =>
  Math.min(BUDGETS[part][1], window * BUDGETS[part][0]);

export function questionAbout(
  { name, input }: Request,
  journal: Journal,
  root: Journal,
  {
    upTo,
    rootUpTo,
    importedUpTo,
    window,
    description,
  }: Omit<NonNullable<Review["basis"]>, "checksum">,
): string {
  const { kept, omitted } = wordsThatFit(threadOf(root.all, rootUpTo), budgetFor("words", window));
  const texts = (isImported: boolean): string[] =>
    kept
      .filter(({ seq, by }) => (seq <= importedUpTo || by !== undefined) === isImported)
      .map(({ text }) => text);
  const imported = texts(true);
  const since = journal.stateAt(upTo).turn?.seq ?? 0;
  const question = {
    userMessages: texts(false),
    ...(omitted > 0 && { userMessagesLeftOut: omitted }),
    ...((importedUpTo > 0 || imported.length > 0) && { importedMessages: imported }),
    earlierCalls: earlierCalls(threadOf(journal.all, upTo), since, budgetFor("earlier", window)),
    call: { tool: name, description, input },
  };
  return JSON.stringify(question, null, 1);
}

/** The latest message, the first, and then the others from the newest back. The user's own come before a colleague's. */
function wordsThatFit(thread: readonly ConversationEvent[], budget: number) {
  const all = thread.flatMap((event) => {
    // Whoever set the trigger up wrote its prompt. Anyone may have written its payload.
    if (event.type === "triggered") return { seq: event.seq, by: event.by, text: event.prompt };
    return event.type === "user_message" && event.author === "user" ? event : [];
  });
  let spare = budget;
  const own = all.filter(({ by }) => by === undefined);
  const kept = [
    ...new Set([...own.slice(-1), ...own.slice(0, 1), ...own.toReversed(), ...all.toReversed()]),
  ]
    // A character can be a token, and one message must leave room for another.
    .map(({ seq, by, text }) => ({
      seq,
      by,
      text: tokensIn(text) > budget / 2 ? shortened(text, budget / 3) : text,
    }))
    .filter(({ text }) => {
      spare -= tokensIn(text) + 5;
      return spare >= 0;
    });
  return { kept: kept.sort((a, b) => a.seq - b.seq), omitted: all.length - kept.length };
}

/** This turn's calls that acted outside or were denied, so that a repeat or a way round shows. */
function earlierCalls(
  thread: readonly ConversationEvent[],
  since: number,
  budget: number,
): string[] {
  const records = [...callRecords(thread.filter(({ seq }) => seq > since)).values()];
  let spare = budget;
  return records
    .flatMap(({ request, start, approval, review }) => {
      const isDenied = approval?.decision === "deny" || review?.decision === "deny";
      const input = shortened(JSON.stringify(request.input), MAX_EARLIER_LENGTH);
      return isDenied || start?.outside
        ? `${isDenied ? "Denied" : "Ran"}: ${request.name} ${input}`
        : [];
    })
    .reverse()
    .filter((line) => {
      spare -= tokensIn(line);
      return spare >= 0;
    })
    .reverse();
}
