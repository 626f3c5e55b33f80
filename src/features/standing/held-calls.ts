// The inbox. It stores nothing: a held call is in its conversation's log, and a firing leads there.
import { Failure, failedToLoad } from "../../base/failure";
import { Listeners } from "../../base/listeners";
import { Queue } from "../../base/queue";
import type { BaseConversation } from "../../conversation/conversation";
import type { Answer, Decision } from "../../log/events";
import { callIdOf, callRecord } from "../../log/tool-calls";
import { readAnswer } from "../../loop/tools/answer";
import type { Approval } from "../../tools/api";
import type { HeldCall, InboxApi } from "./api";
import type { Firings } from "./firings";
import { type Held, idOf, notHeld } from "./held";
import { type AgentsPlayground, conversationOf } from "./playground";

const BACK_OFF_MS = { first: 1000, most: 60_000 };

/** Besides `InboxApi`, it has what Fumehood's own interface needs. */
export class HeldCalls implements InboxApi {
  readonly onChange = new Listeners();
  /** Replaced on each change. */
  held: readonly Held[] = [];
  readonly #looks = new Queue();
  readonly #followed = new WeakSet<BaseConversation>();
  #isDue = false;

  constructor(
    private readonly playground: AgentsPlayground,
    private readonly firings: Firings,
  ) {
    const { onStatusChange, onListChange } = playground.conversations;
    for (const changes of [firings.records.onChange, onStatusChange, onListChange])
      changes.add(() => this.update());
  }

  update(): void {
    if (this.#isDue || this.playground.setup.standingAgents.size + this.held.length === 0) return;
    this.#isDue = true;
    // If storage fails, `list` says so.
    this.#look().catch(() => {});
  }

  async list(): Promise<HeldCall[]> {
    return (await this.#look()).map(asPublic);
  }

  subscribe(listener: (held: HeldCall[]) => void): () => void {
    return this.onChange.add(() => listener(this.held.map(asPublic)));
  }

  async answer(id: string, approval: Approval): Promise<void> {
    if (typeof (Object(approval).allow ?? approval) !== "boolean")
      throw new Failure("bad_input", "The answer must be true or false, or have that as `allow`.");
    const { decision, input } = readAnswer(approval);
    if (decision !== "deny") await this.#backOff(id);
    await this.decide(id, decision, input);
  }

  /** A program may allow whatever it is shown, and a call whose server is down comes straight back. */
  async #backOff(id: string): Promise<void> {
    const held = await this.#require(id);
    const { request, asked } = held.call;
    if (!asked?.problem) return;
    const returns = held.asker.journal.events.filter(
      (event) =>
        event.type === "approval_request" && event.request === request.seq && event.problem,
    );
    const ms = Math.min(BACK_OFF_MS.most, BACK_OFF_MS.first * 2 ** (returns.length - 1));
    await new Promise((resolve) => setTimeout(resolve, Math.min(ms, asked.time + ms - Date.now())));
    if ((await this.#require(id)).call.asked?.seq !== asked.seq) throw notHeld();
  }

  /** While another subagent of its turn is at work, it waits for that. */
  async decide(id: string, decision: Decision, input?: Answer["input"]): Promise<void> {
    const { answer } = await import("./answer-held").catch(failedToLoad);
    for (;;) {
      const held = await this.#require(id);
      if (held.root.turns.running) await held.root.live.nextChange();
      else if (await answer(held, { decision, ...(input && { input }) })) break;
    }
    await this.#look();
  }

  async #require(id: string): Promise<Held> {
    const held = (await this.#look()).find((each) => each.id === id);
    if (!held) throw notHeld();
    return held;
  }

  #look(): Promise<readonly Held[]> {
    return this.#looks.run(async () => {
      this.#isDue = false;
      const held = await this.#find();
      const questionsOf = (some: readonly Held[]): string =>
        some.map(({ id, call }) => `${id} ${call.asked?.seq}`).join();
      if (questionsOf(held) === questionsOf(this.held)) return held;
      this.held = held;
      this.onChange.emit();
      return held;
    });
  }

  async #find(): Promise<Held[]> {
    const held: Held[] = [];
    const { standingAgents } = this.playground.setup;
    for (const firing of await this.firings.records.list("firing")) {
      if (firing.state === "due" || !standingAgents.has(firing.standingAgent)) continue;
      // The user may resume one that was given up on.
      if (firing.state === "over" && firing.result !== "interrupted") continue;
      const root = await conversationOf(this.playground, firing);
      if (root) held.push(...(await this.#heldIn({ trigger: firing.trigger, root, asker: root })));
    }
    return held;
  }

  async #heldIn(place: Omit<Held, "id" | "call">): Promise<Held[]> {
    const { root, asker } = place;
    if (!this.#followed.has(asker))
      asker.journal.onSaved.add(({ type }) => /^(approval|turn_)/.test(type) && this.update());
    this.#followed.add(asker);
    await asker.journal.refresh();
    if (!root.journal.savedState.turn?.isUnattended) return [];

    const { events, savedState } = asker.journal;
    const held: Held[] = [];
    for (const request of savedState.turn?.open ?? []) {
      if (request.type !== "tool_request") continue;
      const call = callRecord(events, request);
      // It is logged a moment before it exists.
      const child = call.child && (await asker.child(call.child.key).catch(() => undefined));
      if (request.seq === savedState.turn?.asking)
        held.push({ ...place, id: idOf(asker, call), call });
      else if (child)
        held.push(...(await this.#heldIn({ ...place, asker: child, subagent: call.child?.title })));
    }
    return held;
  }
}

const asPublic = ({ id, trigger, root, call: { request, review, asked } }: Held): HeldCall => ({
  id,
  conversationId: root.id,
  trigger,
  identity: root.scope.setup.identity,
  callId: callIdOf(request),
  tool: request.name,
  input: structuredClone(request.input),
  ...(review && { reason: review.reason }),
  ...(asked?.problem && { problem: asked.problem }),
});
