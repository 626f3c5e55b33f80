import { type ReactNode, useState } from "react";
import { AGENT } from "../../log/agent-name";
import type { AgentVersion } from "../../log/events";
import type { OpenConversation } from "../../playground";
import { Button, Checkbox } from "../controls";

/** The version that new conversations begin with. */
export interface Kept {
  load(): AgentVersion;
  save(version: AgentVersion): void;
}

interface Props {
  conversation: OpenConversation;
  kept: Kept;
  attempt(action: () => unknown): void;
}

export function AgentOptions({ conversation, kept, attempt }: Props): ReactNode {
  const { installed, placement } = conversation.journal.savedState.processors;
  const { source, prompt } = installed.get(AGENT)?.running?.version ?? {};
  // Read anew each time, since a rollback changes it too.
  const keeps = kept.load();
  const [, setKeeps] = useState(keeps);
  const keepsThis = keeps.source === source && keeps.prompt === prompt;
  const isBuiltIn = (source ?? prompt) === undefined;
  const keep = (version: AgentVersion) => () =>
    attempt(() => {
      kept.save(version);
      setKeeps(version);
    });
  return (
    <>
      <p className="note">
        A processor follows this conversation's log, and asks for tools and model calls. The agent
        is one too: edit it here, or ask it to change itself.
      </p>
      <section aria-label="Placement">
        <h3>Placement</h3>
        <Checkbox
          checked={placement === "inside"}
          hint="Generated code can then tamper with it. Keys, limits and approvals stay in the page."
          onChange={(inside) =>
            attempt(() => conversation.configure({ placement: inside ? "inside" : "outside" }))
          }
        >
          Run the agent inside the sandbox
        </Checkbox>
      </section>
      <section aria-label="New conversations">
        <h3>New conversations</h3>
        <p className="note" role="status">
          They begin with{" "}
          {(keeps.source ?? keeps.prompt) === undefined
            ? "the built-in agent."
            : keepsThis
              ? "the version that runs here."
              : "a version that you kept."}
        </p>
        <div className="actions">
          {!isBuiltIn && !keepsThis && (
            <Button onClick={keep({ source, prompt })}>Keep the running version</Button>
          )}
          {(keeps.source ?? keeps.prompt) !== undefined && (
            <Button onClick={keep({})}>Go back to the built-in agent</Button>
          )}
        </div>
      </section>
    </>
  );
}
