// What a screen reader hears of a turn: each reply once it is whole, each question, and the end.
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { OpenConversation } from "../../harness/conversation";
import type { ConversationEvent } from "../../log/events";
import { useLabel } from "../labels";
import { useConversation } from "../use-conversation";
import { endingOf } from "./ending";
import { spoken } from "./spoken";

/** Long enough to be picked up. After that it would only double the chat for someone reading down it. */
const KEPT_MS = 5000;

export function Announcer({ conversation }: { conversation: OpenConversation }): ReactNode {
  const label = useLabel();
  const [said, setSaid] = useState<{ key: number; text: string }[]>([]);
  function say(text: string | undefined): void {
    if (text) setSaid((all) => [...all.slice(-3), { key: (all.at(-1)?.key ?? 0) + 1, text }]);
  }

  const hear = useEffectEvent((event: ConversationEvent) => {
    if (event.type === "model_reply") say(spoken(event.text, label("The rest is in the chat.")));
    // A failure is an alert, which is read anyway.
    if (event.type === "turn_end" && event.outcome.status !== "failed")
      say(endingOf(event.outcome, label) ?? label("The agent has answered."));
  });
  useEffect(() => conversation.subscribe((event) => hear(event)), [conversation]);

  const status = useConversation(conversation, ({ status }) => status);
  const hearStatus = useEffectEvent(() => {
    if (status === "running") say(label("The agent is working."));
    if (status !== "waiting") return;
    const tool = askedFor(conversation);
    say(
      `${label("The agent needs your approval")}${tool ? `: ${label(`tool:${tool}`, tool)}` : "."}`,
    );
  });
  useEffect(hearStatus, [status]);

  useEffect(() => {
    const timer = said.length > 0 ? setTimeout(setSaid, KEPT_MS, []) : undefined;
    return () => clearTimeout(timer);
  }, [said]);

  return (
    <div className="visually-hidden" role="log" aria-label={label("Announcements")}>
      {said.map(({ key, text }) => (
        <p key={key}>{text}</p>
      ))}
    </div>
  );
}

/** The tool that it, or a child at work for it, waits to use. */
function askedFor({ journal, children }: OpenConversation): string | undefined {
  const { open = [], asking } = journal.savedState.turn ?? {};
  const request = open.find(({ seq }) => seq === asking);
  if (request?.type === "tool_request") return request.name;
  return [...children.values()].map(askedFor).find(Boolean);
}
