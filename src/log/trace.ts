// A log as spans of time. It reads all of the log, since what a rewind undid was paid for too.
import type {
  ConversationEvent,
  CutOff,
  ErrorInfo,
  EventOf,
  Identity,
  ModelId,
  Outcome,
  Reply,
} from "./events";
import { addUsage, NO_USAGE } from "./events";
import { threadOf } from "./thread";
import { cutOffOf } from "./tool-calls";
import { beginsTurn } from "./turn-state";

export interface Log {
  id: string;
  events: readonly ConversationEvent[];
}

export interface Span {
  id: string;
  /** The id of the log that has its events. */
  log: string;
  /** "host" is a call that code made. */
  kind:
    | "goal"
    | "turn"
    | "model"
    | "summary"
    | "tool"
    | "host"
    | "review"
    | "approval"
    | "check"
    | "child";
  name: string;
  start: number;
  /** Missing while it is open. */
  end?: number;
  /** "unfinished" has no end of its own in the log, and ends with whatever came next. */
  status: Outcome["status"] | "open" | "paused" | "denied" | "unfinished" | CutOff;
  first: ConversationEvent;
  last?: ConversationEvent;
  error?: ErrorInfo;
  model?: ModelId;
  /** Its own, without its children's. */
  usage?: Reply["usage"];
  /** Of a model call, from 1. */
  attempt?: number;
  /** For whom a host call ran. */
  identity?: Identity;
  /** By a rewind. */
  undone?: true;
  /** A child whose log is not at hand. It has the usage that its parent logged. */
  missing?: true;
  children: Span[];
}

/** A span for each goal, and each turn or summary outside one. `children` are logs by their keys. */
export function traceOf(log: Log, children: ReadonlyMap<string, Log> = new Map()): Span[] {
  // Each is used once, so that even a log that names itself has an end.
  const unused = new Map(children);
  function expand(span: Span, isLive: boolean): void {
    if (span.first.type === "child_start") {
      const { key, at } = span.first;
      const child = unused.get(key);
      unused.delete(key);
      if (child) takeIn(span, spansOf(child, at), isLive);
      else span.missing = true;
    }
    for (const each of span.children) expand(each, span.end === undefined);
  }
  const roots = spansOf(log);
  for (const root of roots) expand(root, true);
  return roots;
}

function takeIn(child: Span, roots: Span[], isParentOpen: boolean): void {
  // No event says that a child was resumed.
  if (isParentOpen && roots[0] && roots[0].end === undefined)
    Object.assign(child, { end: undefined, status: "open", error: undefined });
  const { end = Infinity } = child;
  child.usage = undefined;
  child.children = roots
    .flatMap((root) => (root.kind === "summary" ? root : root.children))
    // An attempt is a fork that the user can go on with, which is no part of this trace.
    .filter(({ start }) => start <= end);
  if (child.end !== undefined) for (const each of child.children) close(each, end, "unfinished");
}

/** The turn or goal that event `seq` belongs to, or else the last one before it. */
export const rootAt = (roots: readonly Span[], seq: number): Span | undefined =>
  roots.findLast(({ first, last }) => first.seq <= seq && seq <= (last?.seq ?? Infinity)) ??
  roots.findLast(({ first }) => first.seq <= seq);

/** It and all that is under it, parents first. */
export function flatten(span: Span, into: Span[] = []): Span[] {
  into.push(span);
  for (const child of span.children) flatten(child, into);
  return into;
}

/** The last time that the log has for them. */
export const latestIn = (spans: readonly Span[]): number =>
  spans.reduce((time, { start, end = start }) => Math.max(time, end), 0);

/** A span ends once. After a rewind or a fork, the log may answer a request a second time. */
function close(
  span: Span | undefined,
  time: number,
  status: Span["status"],
  more?: Partial<Span>,
): void {
  if (!span || span.end !== undefined) return;
  Object.assign(span, { end: Math.max(time, span.start), status }, more);
  for (const child of span.children) close(child, time, "unfinished");
}

const ifOpen = (span?: Span): Span | undefined => (span?.end === undefined ? span : undefined);
const failure = ({ code }: ErrorInfo): Span["status"] =>
  code === "stopped" ? "stopped" : "failed";

function spansOf({ id, events }: Log, after = 0): Span[] {
  const roots: Span[] = [];
  const inThread = new Set(threadOf(events));
  /** By the `seq` of their request or `goal_set`, or by a child's key. */
  const known = new Map<number | string, Span>();
  const waiting = new Map<number, EventOf<"tool_request">>();
  let goal: Span | undefined;
  let turn: Span | undefined;
  /** The latest model call, summary or check. They never overlap. */
  let work: Span | undefined;

  function begin(
    first: ConversationEvent,
    kind: Span["kind"],
    name: string,
    parent?: Span,
    more?: Partial<Span>,
  ): Span {
    const span: Span = {
      id: `${id}:${first.seq}`,
      log: id,
      kind,
      name,
      start: first.time,
      status: "open",
      first,
      ...(!inThread.has(first) && { undone: true }),
      ...more,
      children: [],
    };
    (parent?.children ?? roots).push(span);
    return span;
  }
  const current = (): Span | undefined => ifOpen(turn) ?? ifOpen(goal);

  /** A call's span begins when its turn comes, not when the model asked for it. */
  function callOf(request: number, start: number): Span | undefined {
    const event = waiting.get(request);
    if (event && waiting.delete(request)) {
      const parent = known.get(event.parent ?? 0) ?? current();
      known.set(
        request,
        begin(event, event.parent ? "host" : "tool", event.name, parent, { start }),
      );
    }
    return known.get(request);
  }

  for (const event of events.slice(after)) {
    const { time } = event;
    const end = (span: Span | undefined, status: Span["status"], more?: Partial<Span>): void =>
      close(span, time, status, { last: event, ...more });
    const beginWork = (kind: Span["kind"], name: string, more?: Partial<Span>): Span => {
      close(work, time, "unfinished");
      return begin(event, kind, name, current(), more);
    };
    const workOf = (kind: Span["kind"]): Span | undefined =>
      work?.kind === kind ? work : undefined;

    if (event.author === "processor" && beginsTurn(event) && !ifOpen(turn))
      turn = begin(event, "turn", `Processor: ${"processor" in event && event.processor}`);

    switch (event.type) {
      case "goal_set":
        goal = begin(event, "goal", event.goal.objective);
        known.set(event.seq, goal);
        break;
      case "goal_resumed":
        goal = known.get(
          threadOf(events, event.seq).findLast(({ type }) => type === "goal_set")?.seq ?? 0,
        );
        if (goal)
          Object.assign(goal, {
            status: "open",
            end: undefined,
            last: undefined,
            error: undefined,
          });
        break;
      case "goal_end":
        end(goal, event.paused ? "paused" : event.outcome.status, { error: event.outcome.error });
        break;
      case "user_message":
      case "retry": {
        const set = ifOpen(goal)?.first;
        // Attempts do the work of such a goal, and its own turn only waits for them.
        if (ifOpen(turn) || (set?.type === "goal_set" && (set.goal.attempts ?? 1) > 1)) break;
        close(work, time, "unfinished");
        turn = begin(event, "turn", event.type === "retry" ? "Continue" : event.text, ifOpen(goal));
        break;
      }
      case "triggered":
        turn = begin(event, "turn", event.trigger, undefined);
        break;
      case "turn_end":
        end(turn, event.outcome.status, { error: event.outcome.error });
        break;
      case "rewind":
        for (const span of [goal, turn, work]) close(span, time, "unfinished");
        break;

      case "model_start": {
        const attempt = (known.get(event.request)?.attempt ?? 0) + 1;
        work = beginWork("model", event.model.name, { model: event.model, attempt });
        known.set(event.request, work);
        break;
      }
      case "model_reply":
        end(workOf("model"), "done", { usage: event.usage });
        break;
      case "model_error":
        end(workOf("model"), failure(event.error), { error: event.error, usage: event.usage });
        break;
      case "summary_start":
        work = beginWork("summary", "Summary", { model: event.model });
        break;
      case "compacted":
        // One with no usage only cut results, and asked no model.
        if (event.usage) end(workOf("summary"), "done", { usage: event.usage });
        break;
      case "summary_error":
        end(workOf("summary"), failure(event.error), { error: event.error, usage: event.usage });
        break;
      case "check_start": {
        const set = goal?.first;
        work = beginWork("check", (set?.type === "goal_set" && set.goal.checkCommand) || "Check");
        break;
      }
      case "check_result":
        end(workOf("check"), event.exitCode === 0 ? "done" : "failed");
        break;

      case "tool_request":
        waiting.set(event.seq, event);
        break;
      case "tool_start": {
        const call = callOf(event.request, time);
        if (call && event.identity) call.identity = event.identity;
        break;
      }
      case "tool_result": {
        const call = callOf(event.request, time);
        const isDenied = call?.children.some(
          ({ kind, status }) => kind !== "host" && status === "denied",
        );
        end(call, isDenied ? "denied" : (cutOffOf(event) ?? (event.failed ? "failed" : "done")));
        break;
      }
      case "review_start":
      case "approval_request": {
        const call = callOf(event.request, time);
        // After a crash, the question is asked again.
        close(call?.children.at(-1), time, "unfinished");
        if (event.type === "review_start")
          begin(event, "review", "Review", call, { model: event.model });
        else begin(event, "approval", "Waiting for approval", call);
        break;
      }
      case "review":
      case "approval": {
        const call = known.get(event.request);
        if (event.type === "approval" && event.input && call?.first.type === "tool_request")
          call.first = { ...call.first, input: event.input };
        const question = call?.children.findLast(({ kind }) => kind === event.type);
        const usage = event.type === "review" ? event.usage : undefined;
        // A review that failed has zeros, which are no count.
        end(
          question,
          event.decision === "deny" ? "denied" : "done",
          usage?.inputTokens ? { usage } : {},
        );
        break;
      }

      case "child_start":
        known.set(
          event.key,
          begin(event, "child", event.title, known.get(event.request ?? 0) ?? current()),
        );
        break;
      case "child_end": {
        const child = known.get(event.key);
        if (!child) break;
        const usage = addUsage(child.usage ?? NO_USAGE, event.spent.usage);
        child.end = undefined;
        end(child, event.status, { usage, error: event.error });
        break;
      }
    }
  }
  return roots;
}
