// Takes one firing as far as it can go. After a crash at any point, it is safe to call again.
import { ALL_QUIET } from "../../agent/trigger-notices";
import { Failure, messageOf } from "../../base/failure";
import type { Listeners } from "../../base/listeners";
import type { BaseConversation } from "../../conversation/conversation";
import { resumeWork } from "../../conversation/resume";
import { titleFrom } from "../../conversation/titles";
import type { EventOf } from "../../log/events";
import type { FiringRecord } from "../../storage/trigger-records";
import type { Trigger } from "./api";
import type { Firings } from "./firings";
import {
  type AgentsPlayground,
  conversationOf,
  dailyTokensOf,
  tokensOf,
  triggersOf,
} from "./playground";

/** A hidden tab's timers can be a minute late. */
const MISSED_AFTER_MS = 120_000;

/** A turn that takes its tab down would otherwise do so on every visit. */
const MAX_TRIES = 4;

interface Delivery {
  playground: AgentsPlayground;
  firings: Firings;
  onBegun: Listeners<string>;
}

/** The caller has the agent's lock. */
export async function deliver(firing: FiringRecord, delivery: Delivery): Promise<void> {
  const { playground, firings } = delivery;
  const found = await conversationOf(playground, firing);
  if (!found && firing.state === "started") return firings.finish(firing, "stopped");
  const conversation = found ?? (await begin(firing, delivery));
  if (!conversation) return;

  const { journal } = conversation;
  const canGoOn = (): boolean => {
    const { turn } = journal.state;
    return turn?.isUnattended === true && !turn.isHeld;
  };
  await conversation.otherWriters.look();
  if (conversation.status === "interrupted" && canGoOn() && firing.tries < MAX_TRIES) {
    const started = { state: "started", tries: firing.tries + 1 } as const;
    if (!(await firings.change(firing.id, started))) return playground.delete(conversation.id);
    if (!found && !(await isHidden(conversation))) announce(conversation, delivery);
    const { outcome } = await conversation.turns.enterUnprompted({
      async prepare() {
        if (!canGoOn() || conversation.turns.running)
          throw new Failure("busy", "Another tab has gone on with it.");
      },
      start: (context) => found && resumeWork(context),
    });
    const { error } = await outcome;
    // Its tab is closing, or cannot save.
    if (canGoOn()) throw new Failure(error?.code ?? "closed", error?.message ?? "");
  }
  await settle(firing, conversation, delivery);
}

/** Stores the conversation with its turn open, in one step. Undefined if there is nothing to do. */
async function begin(
  firing: FiringRecord,
  { playground, firings }: Delivery,
): Promise<BaseConversation | undefined> {
  const { standingAgent, due, event } = firing;
  const trigger = triggersOf(playground, standingAgent).find(({ name }) => name === firing.trigger);
  const spent = await firings.spentToday(standingAgent);
  if (!trigger || spent >= dailyTokensOf(playground, standingAgent)) return undefined;
  const prompt = await promptOf(trigger).catch(async (error: unknown) => {
    await firings.finish(firing, "failed");
    throw new Failure(
      "bad_input",
      `The checklist of "${trigger.name}" failed: ${messageOf(error)}`,
    );
  });
  if (prompt === "") return firings.finish(firing, "silent").then(() => undefined);

  const journal = await playground.conversations.draft(firing.conversation, {}, standingAgent);
  journal.append("harness", {
    type: "triggered",
    trigger: trigger.name,
    kind: trigger.kind,
    prompt,
    ...(due !== undefined && firing.time - due > MISSED_AFTER_MS && { missed: due }),
    ...(event && { data: event.data }),
  });
  const when = new Date(firing.time).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return playground.conversations.add(journal, {
    title: titleFrom(`${trigger.name}: ${event?.id ?? when}`),
    standingAgent,
    ...(trigger.kind === "heartbeat" && { hidden: true }),
  });
}

async function promptOf(trigger: Trigger): Promise<string> {
  const given = trigger.kind === "heartbeat" ? trigger.checklist : trigger.prompt;
  return String((typeof given === "function" ? await given() : given) ?? "").trim();
}

async function settle(
  firing: FiringRecord,
  conversation: BaseConversation,
  delivery: Delivery,
): Promise<void> {
  const { playground, firings } = delivery;
  const { journal, status, id } = conversation;
  const end = journal.events.find((event) => event.type === "turn_end");
  const isHeld = !end && journal.savedState.turn?.isHeld;
  if (!end && !isHeld && status !== "interrupted") return;
  await firings.charge(firing, tokensOf(conversation));

  if (await isHidden(conversation)) {
    if (end && isSilent(conversation, end)) {
      await playground.delete(id);
      return firings.finish(firing, "silent");
    }
    await playground.conversations.reveal(id);
    announce(conversation, delivery);
  }
  if (isHeld) await firings.change(firing.id, { state: "started", tries: 0 });
  else await firings.finish(firing, end?.outcome.status ?? "interrupted");
}

/** One that may have changed something outside is kept, whatever it says. */
function isSilent(conversation: BaseConversation, { outcome }: EventOf<"turn_end">): boolean {
  const { events } = conversation.journal;
  const { all } = conversation.turns.tools();
  const isHarmless = (seq: number): boolean => {
    const { name } = events[seq - 1] as EventOf<"tool_request">;
    return all.some((tool) => tool.name === name && tool.isHost && !tool.needsApproval);
  };
  const acted = events.some(
    (event) =>
      (event.type === "tool_start" && event.outside && !isHarmless(event.request)) ||
      (event.type === "child_end" && event.effects),
  );
  const words = outcome.text.replace(/^[\s*`"']+|[\s*`"'.!]+$/g, "");
  return outcome.status === "done" && !acted && [ALL_QUIET, ""].includes(words);
}

const isHidden = async ({ id, scope }: BaseConversation): Promise<boolean> =>
  (await scope.storage.getConversation(id))?.hidden === true;

function announce(conversation: BaseConversation, { playground, onBegun }: Delivery): void {
  playground.announce(conversation);
  onBegun.emit(conversation.id);
}
