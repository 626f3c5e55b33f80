import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import { type EventOf, isScripted } from "../../log/events";
import type { OpenConversation } from "../../playground";
import { formatSize } from "../../workspace/files";
import { Spinner } from "../controls";
import { useLabel } from "../labels";
import { useConversation } from "../use-conversation";
import { useNow } from "../use-now";
import { Reply } from "./reply";

/** An update may parse the whole reply again, so a longer one is updated less often. */
const CHARACTERS_PER_MS = 25;

interface Props {
  conversation: OpenConversation;
  /** The latest event of the model call that is under way. */
  attempt: EventOf<"model_start" | "model_error">;
}

/** A reply as it streams, and then as it was saved. Being one component, it is not drawn anew. */
export const ModelReply = memo(function ModelReply({
  conversation,
  event,
}: {
  conversation: OpenConversation;
  event: EventOf<"model_start" | "model_reply">;
}): ReactNode {
  const live = useConversation(
    event.type === "model_start" ? conversation : undefined,
    ({ live }) => live.current,
  );
  const shown = useThrottled(live, (live?.text.length ?? 0) / CHARACTERS_PER_MS);
  const said = event.type === "model_reply" ? event : shown?.start === event.seq && shown;
  return (
    said && <Reply text={said.text} reasoning={said.reasoning} scripted={isScripted(event.model)} />
  );
});

/** What a model call that is under way is waiting for. */
export function Activity({ conversation, attempt }: Props): ReactNode {
  const live = useConversation(conversation, ({ live }) =>
    live.current.start === attempt.seq ? live.current : undefined,
  );
  const label = useLabel();
  const now = useNow(250);

  const seconds = Math.max(0, now - attempt.time) / 1000;
  const elapsed = seconds >= 3 ? ` ${label(`${Math.floor(seconds)} s`)}` : "";
  let doing = label("Waiting for the model…") + elapsed;
  if (attempt.type === "model_error") {
    const left = Math.max(1, Math.ceil((attempt.retryInMs ?? 0) / 1000 - seconds));
    doing = `${label("Trying again in")} ${label(`${left} s`)}…`;
  } else if (live?.call)
    doing = `${label("Writing a tool call…")} ${label(formatSize(live.call.length))}`;
  else if (live?.text) doing = label("Writing…");
  else if (live?.reasoning) doing = label("Reasoning…") + elapsed;

  return (
    <p className="activity">
      <Spinner />
      {doing}
    </p>
  );
}

function useThrottled<Value>(value: Value, intervalMs: number): Value {
  const [shown, setShown] = useState(value);
  const shownAt = useRef(0);
  useEffect(() => {
    const show = (): void => {
      shownAt.current = performance.now();
      setShown(value);
    };
    const timer = setTimeout(show, shownAt.current + intervalMs - performance.now());
    return () => clearTimeout(timer);
  }, [value, intervalMs]);
  return shown;
}
