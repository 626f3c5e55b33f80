// The loop: carry out the agent's oldest open request, until the agent or the harness ends the turn.

import { codeOf, Failure } from "../base/failure";
import type { EventOf, Outcome } from "../log/events";
import type { TurnState } from "../log/turn-state";
import { brief } from "./briefing";
import { callModel } from "./model/call-model";
import { callTool } from "./tools/call-tool";
import { isHeld } from "./tools/held";
import { checkRepeats } from "./tools/repeats";
import type { TurnContext } from "./turn-context";
import { endTurn, outcomeOf, stopped } from "./turn-end";

const MAX_CALLS_AT_ONCE = 8;

/** Never rejects: a turn that fails has an outcome too. */
export async function runTurn(context: TurnContext): Promise<Outcome> {
  const { journal, signal } = context;
  const began = journal.state.turn?.seq;
  const current = (): TurnState | undefined =>
    journal.state.turn?.seq === began ? journal.state.turn : undefined;

  /** Set if the turn is left open to go on later: it was held or suspended. */
  let pause: unknown;
  try {
    await journal.write(async () => {
      try {
        context.models.beginTurn();
        if (current()?.isAgents) await context.models.learn(context.model(), signal);
        await brief(context);
        let { withdrawnAt } = journal.state;

        while (current()) {
          signal.throwIfAborted();
          for (const each of context.extensions)
            if (each.beforeStep) await each.beforeStep(context);
          // A withdrawal takes whole topics, so the model is told again what remains of them.
          if (current() && journal.state.withdrawnAt !== withdrawnAt) {
            await brief(context);
            ({ withdrawnAt } = journal.state);
          }
          const turn = current();
          if (turn) await step(context, turn);
        }
      } catch (thrown) {
        await journal.save();
        if (!current()) return;
        const error: unknown = isHeld(thrown) && signal.aborted ? signal.reason : thrown;
        if (isHeld(error)) {
          const used = context.budget.root === journal && context.budget.stopClock();
          journal.appendQuietly("harness", { type: "turn_held", ...used });
        }
        if (isHeld(error) || codeOf(error) === "suspended") pause = error;
        else endTurn(journal, error);
      }
    });
    if (pause) return outcomeOf(pause, current());
    const end = journal.events.slice(began).find((event) => event.type === "turn_end");
    return end?.outcome ?? outcomeOf(stopped(), undefined);
  } catch (error) {
    // Storage failed, so the log cannot say so. The turn stays in it as interrupted.
    return outcomeOf(error, journal.savedState.turn);
  }
}

/** Tools come first, so that the model sees the results of all that was asked for. */
async function step(context: TurnContext, turn: TurnState): Promise<void> {
  const { journal, budget, signal } = context;
  signal.throwIfAborted();
  checkRepeats(turn);
  const calls = sideBySide(context, turn);
  const [request] = turn.open;
  if (calls.length > 0) await allOf(calls.map((each) => callTool(context, each)));
  else if (request?.type === "model_request") await budget.step(() => callModel(context, request));
  else if (!turn.isAgents) {
    const outcome = { status: "done", text: "", usage: turn.usage } as const;
    journal.appendQuietly("harness", { type: "turn_end", outcome });
  } else
    throw new Failure("agent_stalled", "The agent asked for nothing and did not end the turn.");
}

/** Waits for every call even if one rejects, as a held one does, so that none outlives the turn. */
async function allOf(calls: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(calls);
  await Promise.all(calls);
}

/** The oldest open call, and if it may run in parallel, those right behind it that may too. */
function sideBySide({ tools }: TurnContext, { open }: TurnState): EventOf<"tool_request">[] {
  const calls = open.filter((request) => request.type === "tool_request");
  const isParallel = ({ name }: { name: string }): boolean =>
    tools().all.some((tool) => tool.name === name && tool.isParallel);
  const other = calls.findIndex((call, index) => index === MAX_CALLS_AT_ONCE || !isParallel(call));
  return other < 0 ? calls : calls.slice(0, Math.max(1, other));
}
