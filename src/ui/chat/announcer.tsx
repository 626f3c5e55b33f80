// What a screen reader hears of a turn: each reply once it is whole, each question, and the end.

import { type ReactNode, useCallback, useEffect, useEffectEvent, useState } from "react";
import { createPortal } from "react-dom";
import type { ConversationEvent, EventOf } from "../../log/events";
import type { OpenConversation } from "../../playground";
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
      say(endingOf(event.outcome, label, event.by) ?? label("The agent has answered."));
  });
  useEffect(() => conversation.subscribe((event) => hear(event)), [conversation]);

  const isRunning = useConversation(conversation, ({ status }) => status === "running");
  const hearWork = useEffectEvent(() => void (isRunning && say(label("The agent is working."))));
  useEffect(hearWork, [isRunning]);

  const question = useConversation(conversation, questionOf);
  const hearQuestion = useEffectEvent(() => {
    const tool = question && label(`tool:${question.name}`, question.name);
    if (tool) say(`${label("The agent needs your approval")}: ${tool}`);
  });
  useEffect(hearQuestion, [question]);

  useEffect(() => {
    const timer = said.length > 0 ? setTimeout(setSaid, KEPT_MS, []) : undefined;
    return () => clearTimeout(timer);
  }, [said]);

  // In a closed root, so that the page's text does not hold each reply twice.
  const [root, setRoot] = useState<ShadowRoot>();
  const attach = useCallback((log: HTMLDivElement) => {
    const holder = log.appendChild(document.createElement("div"));
    setRoot(holder.attachShadow({ mode: "closed" }));
    return () => holder.remove();
  }, []);

  return (
    <div ref={attach} className="visually-hidden" role="log" aria-label={label("Announcements")}>
      {root &&
        createPortal(
          said.map(({ key, text }) => <p key={key}>{text}</p>),
          root,
        )}
    </div>
  );
}

/** The call that it, or a child at work for it, waits to have approved. */
function questionOf({
  journal,
  children,
  status,
}: OpenConversation): EventOf<"tool_request"> | undefined {
  if (status !== "waiting") return undefined;
  const { open = [], asking } = journal.savedState.turn ?? {};
  const request = open.find(({ seq }) => seq === asking);
  if (request?.type === "tool_request") return request;
  return [...children.values()].map(questionOf).find(Boolean);
}
