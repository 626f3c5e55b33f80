import { untilAborted } from "../base/abort";
import { Failure, messageOf } from "../base/failure";
import type { EventOf } from "../log/events";
import type { CallContext, Tool } from "../tools/tool";
import type { TurnContext } from "./turn-context";

/** Resolves only if the call may go ahead. */
export async function checkPermission(
  { setup, storage, journal, sandbox, questions }: TurnContext,
  tool: Tool,
  { seq: request, input }: EventOf<"tool_request">,
  call: CallContext,
): Promise<void> {
  if (!tool.needsApproval) return;

  await questions.run(async () => {
    if (journal.state.turn?.granted.includes(tool.name)) return;
    if ((await storage.listGrants()).includes(tool.name)) return;
    if (!setup.ask) throw denied(`${tool.name} needs approval and there is no one to ask`);
    call.signal.throwIfAborted();

    const resumeClock = sandbox.pauseClock();
    try {
      journal.append("harness", { type: "approval_request", request });
      await journal.save();
      const asking = setup
        .ask({ ...call, tool: tool.name, input: structuredClone(input) })
        .catch((error: unknown) => {
          throw denied(`asking for approval failed (${messageOf(error)})`);
        });
      const decision = await untilAborted(asking, call.signal);
      journal.append("user", { type: "approval", request, decision });
      if (decision === "deny") throw denied("the user said no");
      if (decision === "always") await storage.setGrant(tool.name, true);
    } finally {
      resumeClock();
    }
  });
}

const denied = (reason: string): Failure =>
  new Failure("denied", `The call was denied and did not run: ${reason}.`);
