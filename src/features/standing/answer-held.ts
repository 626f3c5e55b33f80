import { codeOf, Failure } from "../../base/failure";
import { settleInterrupted } from "../../conversation/resume";
import type { Answer } from "../../log/events";
import { callRecord } from "../../log/tool-calls";
import { withoutSameInput } from "../../loop/tools/answer";
import { type Held, idOf, notHeld } from "./held";

/** False if something else had the conversation. */
export async function answer({ id, root, asker, call }: Held, given: Answer): Promise<boolean> {
  const request = call.request.seq;
  // Under both locks, with both logs up to date, so only the first answer finds it waiting.
  async function record(): Promise<void> {
    if (!root.journal.state.turn?.isUnattended || asker.journal.state.turn?.asking !== request)
      throw notHeld();
    if (idOf(asker, callRecord(asker.journal.all, call.request)) !== id) throw notHeld();
    if (root.turns.running) throw new Failure("busy", "Its turn is running.");
    // First, or a crash could leave a turn that is held with nothing to answer.
    root.journal.appendQuietly("harness", { type: "turn_resumed" });
    if (asker !== root) await root.journal.save();
    asker.journal.appendQuietly("user", {
      type: "approval",
      request,
      ...withoutSameInput(given, call.request.input),
    });
  }
  const entry = { prepare: () => asker.journal.write(record), start: settleInterrupted };
  return root.turns.enterUnprompted(entry).then(
    () => true,
    (error: unknown) => (codeOf(error) === "busy" ? false : Promise.reject(error)),
  );
}
