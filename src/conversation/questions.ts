// The calls that wait for a person, in a conversation and the children at work for it.
import { Failure } from "../base/failure";
import type { Decision, EventOf, Sender } from "../log/events";
import { threadOf } from "../log/thread";
import { callRecord } from "../log/tool-calls";
import type { Journal } from "../loop/journal";
import type { Live } from "../loop/live";
import type { OtherWriters } from "./other-writers";

export interface Asker {
  id: string;
  journal: Journal;
  live: Live;
  otherWriters: OtherWriters;
  children: ReadonlyMap<string, Asker>;
}

export interface Question {
  id: string;
  asker: Asker;
  request: EventOf<"tool_request">;
}

/** A grant for good is given only where it is stored. */
export type Answer = Exclude<Decision, "always">;

export const notAsked = (): Failure =>
  new Failure("not_asked", "That call is not waiting. It was answered, or its turn has ended.");

export function questionsOf(asker: Asker): Question[] {
  const { turn } = asker.journal.savedState;
  const request = turn?.open.find(({ seq }) => seq === turn.asking);
  return [
    ...(request?.type === "tool_request"
      ? [
          {
            id: `${asker.id}:${request.seq}`,
            asker,
            request: callRecord(asker.journal.events, request).request,
          },
        ]
      : []),
    ...[...asker.children.values()].flatMap(questionsOf),
  ];
}

/** The keys of the children that have started, and not ended. */
export function childrenAtWork({ events, savedState: { turn, goal } }: Journal): string[] {
  const since = goal?.status === "active" ? goal.seq : turn?.seq;
  const keys = new Set<string>();
  for (const event of since === undefined ? [] : threadOf(events)) {
    if (event.type === "child_start" && event.seq > (since ?? 0)) keys.add(event.key);
    if (event.type === "child_end" && event.error?.code !== "held") keys.delete(event.key);
  }
  return [...keys];
}

/** In the tab that is asking. */
export async function answerLive(
  { journal, live }: Asker,
  request: number,
  decision: Answer,
  sender?: Sender,
) {
  if (live.question?.request !== request) throw notAsked();
  live.question.answer({ decision }, sender);
  await journal.save();
}

export function answer(
  root: Asker,
  { asker, request: { seq } }: Question,
  decision: Answer,
): Promise<void> {
  // Nothing runs, so this only logs it. A runner that has the turn's agent then goes on.
  const answerHeld = (): Promise<void> =>
    root.journal.write(() =>
      asker.journal.write(async () => {
        if (!root.journal.state.turn?.isHeld || asker.journal.state.turn?.asking !== seq)
          throw notAsked();
        asker.journal.appendQuietly("user", { type: "approval", request: seq, decision });
        if (asker !== root) await asker.journal.save();
        root.journal.appendQuietly("harness", { type: "turn_resumed" });
      }),
    );
  return asker.otherWriters.either(
    () => (asker.live.question ? answerLive(asker, seq, decision) : answerHeld()),
    async () => ({ type: "decide", request: seq, decision }),
    () => {},
  );
}
