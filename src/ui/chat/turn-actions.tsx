import { Ellipsis, GitFork, RotateCcw } from "lucide-react";
import { memo, type ReactNode, use } from "react";
import type { EventOf } from "../../log/events";
import { CopyButton, IconButton, Menu } from "../controls";
import { History } from "./history-actions";

interface Props {
  end: EventOf<"turn_end">;
  /** What the turn answered, and the model that did. */
  message?: EventOf<"user_message">;
  model?: string;
  cost?: string;
  isLast: boolean;
}

export const TurnActions = memo(function TurnActions({
  end,
  message,
  model,
  cost,
  isLast,
}: Props): ReactNode {
  const history = use(History);
  if (!history) return null;
  const { seq, outcome } = end;
  const { resendToOtherModel, showTimeline, showTrace } = history;
  const canResend = message && message.text.trim() !== "";
  return (
    <div className="point-actions" data-always={isLast}>
      {outcome.text.trim() !== "" && <CopyButton text={outcome.text} />}
      {canResend && (
        <IconButton
          label="Ask again"
          icon={RotateCcw}
          onClick={() => history.resend(message, message.text)}
        />
      )}
      <IconButton label="Fork from here" icon={GitFork} onClick={() => history.fork(seq)} />
      <Menu
        label="More"
        icon={Ellipsis}
        items={{
          "Ask again with another model…":
            canResend && resendToOtherModel && (() => resendToOtherModel(message)),
          "Rewind to here": () => history.rewind(seq),
          "Show in the timeline": showTimeline && (() => showTimeline(seq)),
          "Show the trace": showTrace && (() => showTrace(seq)),
        }}
      />
      {resendToOtherModel && (
        <span className="note">{[model, cost].filter(Boolean).join(" · ")}</span>
      )}
    </div>
  );
});
