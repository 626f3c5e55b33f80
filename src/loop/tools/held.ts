// In an unattended turn nobody is there to approve a call, so the call is held: the turn stays
// open in the log, and nothing runs until the user answers.
import { codeOf, Failure, messageOf } from "../../base/failure";
import type { Decision, EventOf } from "../../log/events";
import { callRecord } from "../../log/tool-calls";
import { signatureOfCall } from "../../log/turn-state";
import { fingerprintOf } from "../../tools/fingerprint";
import { NotRun } from "../../tools/not-run";
import type { Tool } from "../../tools/tool";
import type { Journal } from "../journal";
import type { TurnContext } from "../turn-context";

type Request = EventOf<"tool_request">;

/** How many calls from code may wait for approval at once, in one turn. */
const MAX_PUT_OFF = 20;

const MAX_DESCRIPTION_LENGTH = 2000;

/** Thrown up through the open calls, none of which gets a result. */
export const held = (): Failure => new Failure("held", "A call waits for approval.");
export const isHeld = (error: unknown): boolean => codeOf(error) === "held";

/** Stops an unattended turn without ending it, so that the next tab goes on with it. */
export const suspended = (): Failure => new Failure("suspended", "The page was closed.");

/** Also for the children of such a turn. */
export const isUnattended = ({ budget }: Pick<TurnContext, "budget">): boolean =>
  budget.root.state.turn?.isUnattended === true;

/** The user's answer to a held call, if there is one yet. */
export function answerTo(context: TurnContext, request: Request): Decision | undefined {
  if (!isUnattended(context)) return undefined;
  return callRecord(context.journal.all, request).approval?.decision;
}

/** The tool's fingerprint when the user was asked, from the question or else its source's listing. */
function fingerprintWhenAsked(journal: Journal, request: Request): string | undefined {
  const { asked } = callRecord(journal.all, request);
  const listed = [...journal.stateAt(asked?.seq ?? 0).sources.values()];
  return asked?.fingerprint ?? new Map(listed.flatMap(({ tools = [] }) => tools)).get(request.name);
}

function holdAgain(
  journal: Journal,
  request: Request,
  problem: string,
  fingerprint = fingerprintWhenAsked(journal, request),
): Failure {
  const question = { request: request.seq, problem, ...(fingerprint && { fingerprint }) };
  journal.append("harness", { type: "approval_request", ...question });
  return held();
}

/** An approval is for the tool as it was. If the tool has changed, the call is held again. */
export async function checkUnchanged(
  { journal }: TurnContext,
  tool: Tool,
  request: Request,
): Promise<void> {
  const [before, now] = [fingerprintWhenAsked(journal, request), await fingerprintOf(tool)];
  if (before === undefined || before === now || !tool.isHost) return;
  const place = tool.source?.address ? ` is at ${tool.source.address}, and` : "";
  const problem = `The tool changed while the call waited. It now${place} says of itself: ${tool.description.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed()}`;
  throw holdAgain(journal, request, problem, now);
}

/** Throws if the call was held, then approved, and never reached its tool. It is held again. */
export function keepIfUndelivered(context: TurnContext, request: Request, error: unknown): void {
  const { journal, toolbox } = context;
  if ((answerTo(context, request) ?? "deny") === "deny") return;
  if (error instanceof NotRun) throw holdAgain(journal, request, messageOf(error));
  if (codeOf(error) !== "unknown_tool") return;
  const { source, failure } =
    toolbox.listings.find(({ source }) =>
      journal.state.sources.get(source.name)?.tools?.some(([name]) => name === request.name),
    ) ?? {};
  const problem = failure
    ? `${source?.name} did not list its tools. ${failure}`
    : `There is no tool named ${request.name} now. Its connection may be off, renamed or removed.`;
  throw holdAgain(journal, request, problem);
}

/** Logs that the call needs approval, and gives the error to throw. */
export async function hold(
  { journal }: TurnContext,
  tool: Tool,
  request: Request,
): Promise<Failure> {
  const fingerprint = await fingerprintOf(tool);
  const { open = [], asking } = journal.state.turn ?? {};
  if (request.parent === undefined) {
    if (asking !== request.seq)
      journal.append("harness", { type: "approval_request", request: request.seq, fingerprint });
    return held();
  }

  // A run cannot wait, since it ends with its tab. So the call is requested again, outside the run.
  const { name, input } = request;
  const putOff = open.flatMap((each) =>
    each.type === "tool_request" && each.author === "code" && each.parent === undefined
      ? signatureOfCall(each)
      : [],
  );
  if (!putOff.includes(signatureOfCall(request))) {
    if (putOff.length >= MAX_PUT_OFF)
      return new Failure("denied", `${MAX_PUT_OFF} calls wait for approval. This one did not run.`);
    journal.append("code", { type: "tool_request", name, input });
  }
  return new Failure(
    "put_off",
    `${name} needs approval, which code cannot wait for here. The user will be asked after this run, and you will be told the result. Do not call it again.`,
  );
}
