// A second model judges the calls whose rule is "review", so that the user is asked less often.
import { Failure } from "../../base/failure";
import type { Extension, Turn } from "../../conversation/extension";
import type { AskAside } from "../../conversation/scope";
import prompt from "./prompt.md?raw";
import { reviewCall } from "./review";

/** After this many denials the turn ends, since the agent keeps trying. */
const MAX_DENIALS = { inARow: 3, inAll: 10 };

export const review = (askAside: AskAside): Extension => ({
  prompts: { review: prompt },
  beforeStep: checkDenials,
  async decide({ tool, request, rule }, turn) {
    checkDenials(turn);
    if (rule !== "review") return undefined;
    const { decision, reason } = await reviewCall(turn, askAside, tool, request);
    const preface =
      decision === "deny" ? "a review found that it is not what the user asked for. " : "";
    return { decision, reason: preface + reason };
  },
});

/** Throws what ends the turn. */
function checkDenials({ journal }: Turn): void {
  const { inARow = 0, inAll = 0 } = journal.state.turn?.denials ?? {};
  if (inARow < MAX_DENIALS.inARow && inAll < MAX_DENIALS.inAll) return;
  const count = inARow < MAX_DENIALS.inARow ? `${inAll} calls` : `${inARow} calls in a row`;
  throw new Failure(
    "denied_repeatedly",
    `Review denied ${count}, so the turn was ended. Say what you want done, or change the permissions.`,
  );
}
