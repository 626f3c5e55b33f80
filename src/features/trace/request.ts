// Makes a request again from the log, with the code that sent it.

import { nextStep } from "../../agent/compaction";
import { contextOf } from "../../agent/context";
import { readHistory } from "../../agent/history";
import type { ConversationEvent, EventOf, ModelId } from "../../log/events";
import { threadOf } from "../../log/thread";
import type { Span } from "../../log/trace";
import type { Journal } from "../../loop/journal";
import { loadClient } from "../../loop/model/client";
import { ConversationImages } from "../../loop/model/images";
import { checksumOf, promptsOf, stepContext } from "../../loop/model/prompt";
import type { Prompt } from "../../models/model";
import { questionAbout } from "../review/review";
import type { Traced, Tracer } from "./tracer";

interface Made {
  prompt: Prompt;
  omitted: readonly string[];
  /** Where it may differ from what was sent. */
  caveats: string[];
}

/** `body` is the JSON that went to the server. */
export type Rebuilt = (Made & { body: string }) | { problem: string };

const TOO_OLD = "It was logged by a version of Fumehood that kept too little.";
const REWORDED = "This version of Fumehood words it differently from the one that sent it.";

/** For a model call, a summary or a review. */
export async function requestOf(tracer: Tracer, span: Span): Promise<Rebuilt> {
  const made = await promptOf(tracer, span);
  if ("problem" in made) return made;
  const { requestBody, requestText } = await loadClient();
  return {
    ...made,
    body: requestText(requestBody(made.prompt, span.model as ModelId, made.omitted)),
  };
}

export async function promptOf(tracer: Tracer, span: Span): Promise<Made | { problem: string }> {
  const { first, last } = span;
  const owner = tracer.ownerOf(span);
  const made = !span.model
    ? TOO_OLD
    : first.type === "model_start"
      ? await step(owner, first, last)
      : first.type === "summary_start"
        ? summary(owner.journal, first, last)
        : review(owner, tracer.root.journal, span);
  return typeof made === "string" ? { problem: `This request cannot be rebuilt. ${made}` } : made;
}

async function step(
  { journal, files, extensions }: Traced,
  start: EventOf<"model_start">,
  last: ConversationEvent = start,
): Promise<Made | string> {
  const { sent } = journal.stateAt(last.seq);
  const { tools, small, socket, system, withheld, omitted, tuning, echoesFrom } = sent;
  if (!tools) return TOO_OLD;
  const history = readHistory(journal.events.slice(0, start.seq - 1), small, promptsOf(extensions));
  const context = stepContext(history, journal.stateAt(start.seq).turn, echoesFrom);
  const images = new ConversationImages(files);
  images.withhold(start.model, withheld);
  const messages = await images.encode(context.messages, start.model);
  const caveats = [
    checksumOf(history.system) !== system &&
      "This is not the system prompt that was sent: Fumehood's own has changed since.",
    socket &&
      "WebSocket mode was on. The server may have been sent only the items that were new to it.",
  ];
  return {
    prompt: { ...context, messages, tools, tuning },
    omitted,
    caveats: caveats.filter((each) => each !== false),
  };
}

function summary(
  journal: Journal,
  start: EventOf<"summary_start">,
  last: ConversationEvent = start,
): Made | string {
  if (!start.basis) return TOO_OLD;
  const { upTo, space, thorough, checksum } = start.basis;
  const log = journal.events.slice(0, upTo);
  const request = nextStep(readHistory(log), threadOf(log), space, thorough)?.request;
  if (!request || checksumOf(request) !== checksum) return REWORDED;
  const { omitted, tuning } = journal.stateAt(last.seq).sent;
  return { prompt: { ...request, tools: [], tuning }, omitted, caveats: [] };
}

function review(
  { journal, extensions }: Traced,
  root: Journal,
  { first, last }: Span,
): Made | string {
  if (last?.type !== "review") return "A review logs what it asked only when it ends.";
  if (!last.basis) return "The review ended before it asked, or could not ask.";
  const request = journal.events[last.request - 1] as EventOf<"tool_request">;
  const text = questionAbout(request, journal, root, last.basis);
  if (checksumOf(text) !== last.basis.checksum)
    return "It quotes the user, so open the trace of the conversation that the user was in. If this is that one, another version of Fumehood sent it.";
  const stamp = { time: first.time, author: "harness" } as const;
  const history = readHistory(
    [
      { ...stamp, seq: 1, type: "configured", sandbox: "", role: "review" },
      { ...stamp, seq: 2, type: "user_message", text },
    ],
    false,
    promptsOf(extensions),
  );
  return {
    prompt: { ...contextOf(history), tools: [], tuning: last.basis.tuning },
    omitted: last.basis.omitted ?? [],
    caveats: [],
  };
}
