import { untilAborted } from "../../base/abort";
import { Failure, messageOf } from "../../base/failure";
import type { Decision, EventOf } from "../../log/events";
import { callIdOf } from "../../log/tool-calls";
import type { CallContext } from "../../tools/api";
import type { Tool } from "../../tools/tool";
import type { Verdict } from "../hooks";
import type { Live } from "../live";
import type { Ask } from "../settings";
import type { TurnContext } from "../turn-context";
import { withoutSameInput } from "./answer";
import { answerTo, checkUnchanged, hold, isUnattended } from "./held";

type Request = EventOf<"tool_request">;

export const callContext = (
  { journal, setup, signal }: TurnContext,
  request: Request,
): CallContext => ({
  callId: callIdOf(request),
  conversationId: journal.id,
  identity: setup.identity,
  signal,
});

/** The user's denial of a held call applies even if the tool is gone. */
export function checkNotRefused(context: TurnContext, request: Request): void {
  if (answerTo(context, request) === "deny") throw denied("the user said no");
}

/** Resolves only if the call may go ahead. It must have passed `checkNotRefused`. */
export async function checkPermission(
  context: TurnContext,
  usual: Tool,
  request: Request,
  risk?: string,
): Promise<void> {
  const { setup, rules, journal, sandbox, questions } = context;
  const tool = risk ? { ...usual, needsApproval: true } : usual;
  context.signal.throwIfAborted();
  // Every tentative turn might repeat the same effect, so a rule that allows it is not enough.
  const mustAsk = context.isTentative && tool.isHost && tool.needsApproval;
  // Asked again after each wait, during which the user may have changed the rule.
  function isAllowed(): boolean {
    const rule = rules.of(tool, setup.permissions);
    if (rule === "deny") throw denied(`the permissions do not allow ${tool.name}`);
    return (
      (rule === "allow" && !mustAsk) || journal.state.turn?.granted.includes(tool.name) === true
    );
  }
  // Another conversation may have been given a grant for another version of this tool.
  const mayGoAhead = async (): Promise<boolean> => {
    await rules.revokeChanged([tool]);
    return isAllowed();
  };
  const answer = answerTo(context, request);
  if (answer) await checkUnchanged(context, tool, request);
  if ((await mayGoAhead()) || answer) {
    if (answer === "always") await rules.set([tool], "allow");
    return;
  }
  // The call was held before, so the extensions have been asked already.
  if (isUnattended(context) && journal.state.turn?.asking === request.seq)
    throw await hold(context, tool, request);

  await questions.run(async () => {
    if (await mayGoAhead()) return;
    context.signal.throwIfAborted();
    const resumeClocks = [sandbox.pauseClock(), context.python.pauseClock()];
    try {
      const rule = mustAsk ? "ask" : rules.of(tool, setup.permissions);
      let verdict: Verdict | undefined;
      for (const each of context.extensions)
        verdict ??= await each.decide?.({ tool, request, rule }, context);
      const { decision, reason } = verdict ?? { decision: "ask", reason: "" };
      if (decision === "deny") throw denied(reason);
      if (decision === "ask" && isUnattended(context)) throw await hold(context, tool, request);
      if (decision === "ask") await askUser(context, tool, request, reason, risk);
      isAllowed();
    } finally {
      for (const resume of resumeClocks) resume();
    }
  });
}

/** Resolves only if the user approves. */
export async function askUser(
  context: TurnContext,
  tool: Tool,
  asked: Request,
  doubt?: string,
  risk?: string,
): Promise<void> {
  const { setup, rules, journal, live } = context;
  const { seq: request, input } = asked;
  const call = callContext(context, asked);
  const reason = [risk, doubt].filter(Boolean).join(" ");
  if (!setup.ask) throw denied(`${tool.name} needs approval and there is no one to ask`);
  journal.append("harness", { type: "approval_request", request, ...(risk && { risk }) });
  // Someone elsewhere may answer first, and that withdraws the question here.
  const [answered, withdrawn] = [Promise.withResolvers<Decision>(), new AbortController()];
  const question: Live["question"] = {
    request,
    answer(answer, sender) {
      if (live.question !== question) return;
      live.question = undefined;
      journal.append("user", {
        type: "approval",
        request,
        ...withoutSameInput(answer, input),
        ...sender,
      });
      answered.resolve(answer.decision);
      if (sender) withdrawn.abort(new Failure("answered", "It was answered elsewhere."));
    },
  };
  const signal = AbortSignal.any([call.signal, withdrawn.signal]);
  const ask = async (ask: Ask): Promise<void> => {
    await journal.save();
    const about = { tool: tool.name, input: structuredClone(input), ...(reason && { reason }) };
    const answer = await ask({ ...call, ...about, signal }).catch((error: unknown) => {
      throw denied(`asking for approval failed (${messageOf(error)})`);
    });
    question.answer(answer);
  };
  live.question = question;
  ask(setup.ask).catch(answered.reject);
  const decision = await untilAborted(answered.promise, context.signal).finally(() => {
    if (live.question === question) live.question = undefined;
  });
  if (decision === "deny") throw denied("the user said no");
  if (decision === "always") await rules.set([tool], "allow");
}

const denied = (reason: string): Failure =>
  new Failure("denied", `The call was denied and did not run: ${reason.replace(/\.$/, "")}.`);
