// What a module appends is checked here, and only here does it reach the log.
import * as z from "zod";
import type { Request } from "../../agent/processor";
import { AGENT } from "../../log/agent-name";
import { statusSchema } from "../../log/event-schema";
import type { ConversationEvent } from "../../log/events";
import { isDeeper, MAX_NESTING } from "../../log/nesting";
import type { Journal } from "../../loop/journal";
import { closeCalls } from "../../loop/recovery";
import { fault } from "./line";
import type { Quota } from "./quota";
import { type Append, threadAfter } from "./running-module";

const name = z.string().min(1).max(200);

/** Any other field, such as an author or a limit, is dropped. */
const requestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("model_request"), instructions: z.string().optional() }),
  z.object({
    type: z.literal("tool_request"),
    name: z.string(),
    input: z.unknown().default({}),
    callId: z.string().optional(),
  }),
  z.object({
    type: z.literal("turn_end"),
    outcome: z.object({
      status: statusSchema,
      text: z.string().default(""),
      error: z.object({ code: name, message: z.string() }).optional(),
    }),
  }),
  z.object({ type: z.literal("custom"), name, data: z.unknown().default(null) }),
]) satisfies z.ZodType<Request>;

/** Appends all of them or, with a fault, none. */
export function admit(journal: Journal, processor: string, appends: Append[], quota: Quota): void {
  const checked = appends.map(({ cause, request }) => ({
    cause,
    request: requestOf(request, processor),
  }));
  for (const { cause, request } of checked)
    if (processor !== AGENT || !repeatsCall(request, journal.eventAt(cause))) quota.take(request);
  for (const { cause, request } of checked) {
    if (processor === AGENT) fromAgent(journal, request, cause);
    else fromOther(journal, processor, request, cause);
  }
}

function requestOf(given: unknown, processor: string): Request {
  // An archive that held it could not be opened.
  if (isDeeper(given, MAX_NESTING)) throw fault(`Its event nests more than ${MAX_NESTING} deep.`);
  const { data, error } = requestSchema.safeParse(given);
  const kind = JSON.stringify((given as { type?: unknown } | null)?.type ?? null);
  const [issue] = error?.issues ?? [];
  if (data && (data.type !== "turn_end" || processor === AGENT)) return data;
  if (data) throw fault("It appended turn_end, which only the agent may.");
  if (issue?.path[0] === "type" || !issue?.path.length)
    throw fault(`It appended an event of type ${kind}, which no processor may.`);
  throw fault(`Its ${kind} is not valid. ${issue.path.join(".")}: ${issue.message}`);
}

/** The model has paid for those already. */
const repeatsCall = (request: Request, cause: ConversationEvent | undefined): boolean =>
  request.type === "tool_request" &&
  cause?.type === "model_reply" &&
  cause.toolCalls.some(
    ({ callId, input }) =>
      callId === request.callId && JSON.stringify(input) === JSON.stringify(request.input),
  );

/** A module answers a moment after the event, so the log may have moved on. What is stale is dropped. */
function fromAgent(journal: Journal, request: Request, cause: number): void {
  const { turn } = journal.state;
  if (request.type === "custom") return void journal.append("agent", { ...request, cause });
  if (!turn || cause < turn.seq) return;

  if (request.type === "model_request") {
    if (turn.open.some(({ type, author }) => type === request.type && author === "agent")) return;
    journal.append("agent", { ...request, cause });
  } else if (request.type === "tool_request") {
    const { callId, ...call } = request;
    const fate = fateOf(journal, callId);
    if (fate !== "requested")
      journal.append("agent", { ...(fate === "open" ? request : call), cause });
  } else if (!threadAfter(journal, cause)?.some(({ type }) => type === "user_message")) {
    closeCalls(journal, "The agent ended the turn.", journal.all);
    const outcome = { ...request.outcome, usage: turn.usage };
    journal.append("agent", { type: "turn_end", outcome, cause });
  }
}

/** Of a call in the model's latest reply. */
function fateOf(journal: Journal, callId: string | undefined): "open" | "requested" | "unknown" {
  for (let seq = journal.length; callId && seq > (journal.state.turn?.seq ?? 0); seq--) {
    const event = journal.eventAt(seq);
    if (event?.type === "tool_request" && event.callId === callId) return "requested";
    if (event?.type === "model_reply")
      return event.toolCalls.some((call) => call.callId === callId) ? "open" : "unknown";
  }
  return "unknown";
}

function fromOther(journal: Journal, processor: string, request: Request, cause: number): void {
  const { turn, earlier } = journal.state;
  const stamp = { processor, cause };
  if (request.type === "custom") journal.append("processor", { ...request, ...stamp });
  else if (!turn && !earlier.isDone) return;
  else if (request.type === "model_request") journal.append("processor", { ...request, ...stamp });
  else if (request.type === "tool_request") {
    // With an id, its result would pass for that of the model's own call.
    const { callId: _, ...call } = request;
    journal.append("processor", { ...call, ...stamp });
  }
}
