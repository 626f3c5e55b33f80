import { type ReactNode, useState } from "react";
import { AGENT } from "../../log/agent-name";
import type { Installed } from "../../log/processor-state";
import type { OpenConversation } from "../../playground";
import { Dialog } from "../dialog";
import { useConversation } from "../use-conversation";
import type { Kept } from "./agent-options";
import { EXAMPLES } from "./examples";
import { type Chosen, ProcessorPage } from "./processor-page";

interface Props {
  conversation: OpenConversation;
  kept: Kept;
  onClose(): void;
}

function statusOf({ versions, running, reason }: Installed, otherwise: string): string {
  if (running) return `Version ${versions.indexOf(running.version) + 1}`;
  return reason && otherwise === "Off" ? "Paused" : otherwise;
}

export default function ProcessorsDialog({ conversation, kept, onClose }: Props): ReactNode {
  useConversation(conversation, ({ journal }) => journal.savedState.processors);
  const { installed } = conversation.journal.savedState.processors;
  const [chosen, setChosen] = useState<Chosen>({ name: AGENT });
  const entry = (each: Chosen, title: string, status?: string): ReactNode => (
    <button
      key={each.name}
      type="button"
      aria-current={each.name === chosen.name && each.template === chosen.template}
      onClick={() => setChosen(each)}
    >
      <span>{title}</span> <span className="note">{status}</span>
    </button>
  );
  return (
    <Dialog title="Processors" full onClose={onClose}>
      <div className="processors">
        <nav aria-label="Processors">
          {entry(
            { name: AGENT },
            "The agent",
            statusOf(installed.get(AGENT) ?? { versions: [] }, "Built-in"),
          )}
          {[...installed].map(
            ([name, each]) => name !== AGENT && entry({ name }, name, statusOf(each, "Off")),
          )}
          <h3>Add one</h3>
          <div>
            {EXAMPLES.map(({ name, title, source }) => entry({ name, template: source }, title))}
          </div>
        </nav>
        <ProcessorPage
          key={`${chosen.name} ${chosen.template === undefined}`}
          {...chosen}
          conversation={conversation}
          kept={kept}
          onInstalled={(name) => setChosen({ name })}
        />
      </div>
    </Dialog>
  );
}
