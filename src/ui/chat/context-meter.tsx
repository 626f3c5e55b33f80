import {
  type CSSProperties,
  type ReactNode,
  useDeferredValue,
  useId,
  useMemo,
  useState,
} from "react";
import { FULL } from "../../agent/compaction";
import type { ModelOptions } from "../../models/model";
import type { OpenConversation } from "../../playground";
import { Button, placeBeside } from "../controls";
import { useConversation } from "../use-conversation";

interface Props {
  conversation: OpenConversation;
  model?: ModelOptions;
  onCompact(): void;
}

export default function ContextMeter({ conversation, model, onCompact }: Props): ReactNode {
  const id = useId();
  const [place, setPlace] = useState<CSSProperties>();
  const status = useConversation(conversation, ({ status }) => status);
  const length = useDeferredValue(
    useConversation(conversation, ({ journal }) => journal.events.length),
  );
  const measured = useMemo(
    () => (length ? conversation.measure(model) : undefined),
    [conversation, model, length],
  );
  if (!measured || (measured.history.messages.length === 0 && !measured.history.compaction))
    return null;

  const { tokens, window, isGuess } = measured;
  const percent = Math.min(100, Math.ceil((100 * tokens) / window));
  const label = `Context ${percent}% full`;
  return (
    <>
      <Button
        kind="quiet"
        className="meter"
        aria-label={label}
        title={label}
        popoverTarget={id}
        onClick={({ currentTarget }) => setPlace(placeBeside(currentTarget))}
      >
        <span className="ring" style={{ "--full": `${percent}%` } as CSSProperties} />
        <span className="percent">{percent}%</span>
      </Button>
      <div id={id} popover="auto" className="menu about-context" style={place}>
        <p>
          About {tokens.toLocaleString("en")} of {window.toLocaleString("en")} tokens
        </p>
        <p className="note">
          At {FULL * 100}%, earlier steps are replaced by a summary. They stay in the chat.
          {isGuess && " The window's size is a guess: give it in the settings."}
        </p>
        <Button
          popoverTarget={id}
          popoverTargetAction="hide"
          disabled={status === "running" || status === "waiting"}
          onClick={onCompact}
        >
          Compact now
        </Button>
      </div>
    </>
  );
}
