// A conversation and its forks as one tree. A branch is a conversation's own thread, or a stretch that a rewind undid.
import type { ConversationEvent, Hash } from "./events";
import { namedSnapshots } from "./named-snapshots";
import { previousOf } from "./thread";

export interface Member {
  id: string;
  /** Missing once it is deleted, when only what its forks share is left. */
  title?: string;
  from?: { parent: string; at: number };
  /** Its own, without those that it shares. */
  events: readonly ConversationEvent[];
}

export interface Branch {
  member: Member;
  undone: boolean;
  /** The point that it leaves from. */
  from?: Point;
  /** The first stands for the branch itself. */
  points: Point[];
}

/** A moment that a person would want to go back to. */
export interface Point {
  key: string;
  branch: Branch;
  event: ConversationEvent;
  /** The request, if the event is a call's result. */
  request?: ConversationEvent;
  snapshot?: Hash;
  /** The conversations that still have this moment in their logs. */
  inLogsOf: string[];
  names: { name: string; conversation: string; at: number }[];
  branches: Branch[];
}

export interface ForkTree {
  members: readonly Member[];
  root: Branch;
  /** By key. */
  points: ReadonlyMap<string | undefined, Point>;
  /** The last point at or before that event of that conversation. */
  pointAt(id: string, seq: number): Point | undefined;
}

/** `members` has the root first, and every parent before its forks. */
export function forkTreeOf(members: readonly Member[]): ForkTree {
  const logs = new Map<string, { events: ConversationEvent[]; points: Point[] }>();
  const branches: Branch[] = [];

  for (const member of members) {
    const { id, from } = member;
    const parent = from && logs.get(from.parent);
    const events = (parent?.events.slice(0, from?.at) ?? []).concat(member.events);
    const points = parent?.points.slice(0, from?.at) ?? [];
    logs.set(id, { events, points });

    for (const { line, undone } of linesOf(events, from?.at ?? 0)) {
      let point = points[previousOf(line[0] as ConversationEvent) - 1];
      const branch: Branch = { member, undone, from: point, points: [] };
      const add = (key: string, event: ConversationEvent, snapshot?: Hash): Point => {
        const request = event.type === "tool_result" ? events[event.request - 1] : undefined;
        const added = {
          key,
          branch,
          event,
          request,
          snapshot,
          inLogsOf: [],
          names: [],
          branches: [],
        };
        branch.points.push(added);
        return added;
      };
      for (const event of line) {
        const snapshot = ("snapshot" in event && event.snapshot) || point?.snapshot;
        // An undone branch begins where the rewind went to, and any other with its own first event.
        if (event === line[0]) {
          const first = (undone && events[previousOf(event) - 1]) || event;
          point = add(`${id}:${event.seq}:branch`, first, point?.snapshot);
        }
        if (isPoint(event, events)) point = add(`${id}:${event.seq}`, event, snapshot);
        points[event.seq - 1] = point as Point;
      }
      if (undone && branch.points.length === 1 && branch.from) {
        for (const { seq } of line) points[seq - 1] = branch.from;
        continue;
      }
      // An undone branch's head is no event of its own, so it is in the logs that have the next point.
      const [head, next] = branch.points;
      if (undone && head && next) head.inLogsOf = next.inLogsOf;
      branch.from?.branches.push(branch);
      branches.push(branch);
    }

    if (member.title === undefined) continue;
    for (const point of new Set(points)) point.inLogsOf.push(id);
    for (const { name, at } of namedSnapshots(events))
      points[at - 1]?.names.push({ name, at, conversation: id });
  }
  return {
    members,
    root: branches[0] as Branch,
    points: new Map(branches.flatMap(({ points }) => points).map((point) => [point.key, point])),
    pointAt: (id, seq) => logs.get(id)?.points[seq - 1],
  };
}

/** Splits the events after `shared` into unbroken lines. Each comes after the one that it leaves from. */
function linesOf(
  log: readonly ConversationEvent[],
  shared: number,
): { line: ConversationEvent[]; undone: boolean }[] {
  const taken = new Set<number>();
  const lines = [];
  for (let last = log.length; last > shared; last--) {
    const line: ConversationEvent[] = [];
    for (let seq = last; seq > shared && !taken.has(seq); ) {
      const event = log[seq - 1] as ConversationEvent;
      taken.add(seq);
      line.push(event);
      seq = previousOf(event);
    }
    if (line.length > 0) lines.push({ line: line.reverse(), undone: last < log.length });
  }
  return lines;
}

function isPoint(event: ConversationEvent, log: readonly ConversationEvent[]): boolean {
  switch (event.type) {
    case "user_message":
    case "triggered":
    case "files_changed":
      return true;
    case "configured":
      return event.seq > 1;
    case "turn_end":
      return event.outcome.error?.code !== "interrupted";
    case "tool_result": {
      const request = log[event.request - 1];
      return request?.type === "tool_request" && request.parent === undefined;
    }
    default:
      return false;
  }
}

/** From the tree of forks's first point to the end of `branch`. */
export function pathAlong(branch: Branch): Point[] {
  const parts = [branch.points];
  for (let { from } = branch; from; { from } = from.branch) {
    const { points } = from.branch;
    parts.push(points.slice(0, points.indexOf(from) + 1));
  }
  return parts.reverse().flat();
}
