// One version of a processor in its sandbox, kept up with a log.

import * as z from "zod";
import type { ConversationEvent } from "../../log/events";
import { previousOf } from "../../log/thread";
import { forCode } from "../../log/withdrawn";
import type { Journal } from "../../loop/journal";
import { agentFiles } from "./agent-files";
import { compile } from "./compile";
import { fault, Line } from "./line";
import type { Place } from "./places";
import { MAX_APPENDS } from "./quota";

const EVENTS_AT_ONCE = 200;

const greetingSchema = z.object({ id: z.string().optional(), seen: z.int() }).catch({ seen: 0 });
const appendSchema = z.object({ cause: z.int(), request: z.unknown() });
const answerSchema = z.union([
  z.object({ error: z.string(), stack: z.string() }),
  z.object({ appends: z.array(appendSchema), state: z.string().optional() }),
]);

export type Append = z.output<typeof appendSchema>;

/** The thread's events after `seq`. Undefined if a rewind has undone that one. */
export function threadAfter(journal: Journal, seq: number): ConversationEvent[] | undefined {
  const events = [];
  let at = journal.length;
  for (let event = journal.eventAt(at); event && at > seq; event = journal.eventAt(at)) {
    events.push(event);
    at = previousOf(event);
  }
  return at === seq ? events.reverse() : undefined;
}

export class RunningModule {
  #line: Line | undefined;
  #program: string | undefined;
  /** The last event that the sandbox has reduced for this version. */
  #seen = 0;

  /** A sandbox that holds another `id` starts afresh. Without `source`, it is the built-in agent. */
  constructor(
    readonly id: string,
    private readonly source: string | undefined,
    readonly place: Place,
  ) {}

  /** Reduces what it lacks, and gives what it appends for the events after `actsAfter`. */
  async catchUp(
    journal: Journal,
    actsAfter: number,
    signal: AbortSignal,
    showState?: true,
  ): Promise<{ appends: Append[]; upTo: number; state?: string }> {
    const line = await this.#open(signal);
    const upTo = journal.length;
    // What it saw in an exchange that was cut off, it has to see again.
    const known = this.#seen > 0 && this.#seen <= actsAfter && threadAfter(journal, this.#seen);
    const events = known || (threadAfter(journal, 0) as ConversationEvent[]);
    const appends: Append[] = [];
    let state: string | undefined;
    this.#seen = 0;
    for (let at = 0; at === 0 || at < events.length; at += EVENTS_AT_ONCE) {
      const order = {
        ...(at === 0 && !known && { id: this.id, program: this.#compiled() }),
        events: forCode(events.slice(at, at + EVENTS_AT_ONCE), journal.state),
        actsAfter,
        most: MAX_APPENDS,
        showState: showState && at + EVENTS_AT_ONCE >= events.length ? true : undefined,
      };
      const answer = answerOf(await line.ask(order, signal));
      appends.push(...answer.appends);
      state = answer.state;
    }
    if (appends.some(({ cause }) => cause <= actsAfter || cause > upTo))
      throw fault("It answered an event that it was not given.");
    this.#seen = upTo;
    return { appends, upTo, state };
  }

  async rest(): Promise<void> {
    if (this.#line?.isOpen) await this.#line.hangUp();
  }

  async close(): Promise<void> {
    this.place.close();
    await this.rest();
  }

  async #open(signal: AbortSignal): Promise<Line> {
    if (this.place.enter() && this.#line?.isOpen) return this.#line;
    // The next run queues behind it.
    void this.rest();
    const line = new Line(this.place);
    this.#line = line;
    const { id, seen } = greetingSchema.parse(await line.greeting(signal));
    this.#seen = id === this.id ? seen : 0;
    return line;
  }

  #compiled(): string {
    this.#program ??= compile(agentFiles({ source: this.source })["agent.ts"]);
    return this.#program;
  }
}

function answerOf(given: unknown): { appends: Append[]; state?: string } {
  const { data } = answerSchema.safeParse(given);
  if (!data) throw fault("Its answer could not be read.");
  if ("appends" in data) return data;
  // QuickJS and V8 each have a name for evaluated text.
  const line = /<(?:input|anonymous)>:(\d+)/.exec(data.stack)?.[1];
  throw fault(`It threw${line ? ` at line ${line}` : ""}: ${data.error}`);
}
