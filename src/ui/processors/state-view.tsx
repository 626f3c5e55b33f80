import { type ReactNode, useCallback, useEffect, useState } from "react";
import { AGENT } from "../../log/agent-name";
import type { ConversationEvent } from "../../log/events";
import type { Version } from "../../log/processor-state";
import type { OpenConversation } from "../../playground";
import { type Inspector, replayWith } from "../../playground";
import { describeCall } from "../chat/describe-call";
import { CodeBlock } from "../code";
import { useConversation } from "../use-conversation";
import { useLoaded } from "../use-loaded";

const MAX_LENGTH = 20_000;
const MAX_APPENDS = 20;

interface Props {
  conversation: OpenConversation;
  name: string;
  /** Missing for the built-in agent. */
  version?: Version;
}

export function StateView({ conversation, name, version }: Props): ReactNode {
  const { journal } = conversation;
  const [inspector, setInspector] = useState<Inspector>();
  useEffect(() => {
    const copy = replayWith(journal, version ?? {});
    setInspector(copy);
    return () => void copy.close();
  }, [journal, version]);
  const length = useConversation(conversation, () => journal.events.length);
  const { value, error } = useLoaded(
    useCallback(async () => length && inspector?.read(), [inspector, length]),
  );
  const appended = journal.events
    .filter((event) =>
      name === AGENT ? event.author === "agent" : "processor" in event && event.processor === name,
    )
    .slice(-MAX_APPENDS);
  return (
    <>
      <section aria-label="State">
        <h3>State</h3>
        {error ? (
          <p className="note verbatim">{error}</p>
        ) : (
          <CodeBlock code={(value || "…").slice(0, MAX_LENGTH)} language="json" />
        )}
      </section>
      <section aria-label="Latest appends">
        <h3>Latest appends</h3>
        {appended.length > 0 ? (
          <ol className="appends">
            {appended.reverse().map((event) => (
              <li key={event.seq} value={event.seq}>
                {describeAppend(event).slice(0, 300)}
              </li>
            ))}
          </ol>
        ) : (
          <p className="note">None yet.</p>
        )}
      </section>
    </>
  );
}

function describeAppend(event: ConversationEvent): string {
  switch (event.type) {
    case "tool_request":
      return describeCall(event).title;
    case "model_request":
      return event.instructions ? `Ask the model: ${event.instructions}` : "Ask the model";
    case "custom":
      return `Record ${event.name}: ${JSON.stringify(event.data)}`;
    default:
      return "End the turn";
  }
}
