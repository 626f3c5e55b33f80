// One processor: its versions, its source in an editor, and its state.

import { CircleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import * as z from "zod";
import { AGENT } from "../../log/agent-name";
import type { Version } from "../../log/processor-state";
import type { AgentFiles, OpenConversation } from "../../playground";
import { agentFiles, versionOf } from "../../playground";
import { attempting } from "../attempt";
import { Button } from "../controls";
import { useFormDraft } from "../drafts/use-form-draft";
import { useFormProblem } from "../use-form-problem";
import { AgentOptions, type Kept } from "./agent-options";
import { SourceEditor } from "./source-editor";
import { StateView } from "./state-view";

const STORED = { name: z.string(), "agent.ts": z.string(), "prompt.md": z.string() };

export interface Chosen {
  name: string;
  /** For one that is not installed yet. */
  template?: string;
}

interface Props extends Chosen {
  conversation: OpenConversation;
  kept: Kept;
  onInstalled(name: string): void;
}

export function ProcessorPage({ conversation, kept, onInstalled, ...chosen }: Props): ReactNode {
  const isNew = chosen.template !== undefined;
  const isAgent = chosen.name === AGENT;
  const { installed } = conversation.journal.savedState.processors;
  const { versions = [], running, reason } = (!isNew && installed.get(chosen.name)) || {};
  /** 0 is the built-in agent. */
  const [picked, setPicked] = useState<number>();
  const [file, setFile] = useState<keyof AgentFiles>("agent.ts");
  const [discards, setDiscards] = useState(0);

  const usual = running?.version.seq ?? (isAgent ? 0 : versions.at(-1)?.seq);
  const shown = versions.find(({ seq }) => seq === (picked ?? usual));
  const key = ["processor", chosen.name, isNew, shown?.seq].join(" ");
  const original = agentFiles(shown ?? { source: chosen.template });
  const { fields, isEdited, loads, change, discard } = useFormDraft(
    key,
    { name: chosen.name, ...original },
    STORED,
    conversation.id,
  );
  const { name, ...files } = fields;
  const isRunning = !isNew && shown === running?.version;

  const [problem, setProblem] = useFormProblem([key, fields]);
  const attempt = attempting(setProblem);

  async function install(): Promise<void> {
    const given = name.trim();
    if (isNew && (given === AGENT || installed.has(given)))
      throw new Error(`The name “${given}” is taken.`);
    const version = isAgent ? versionOf(files) : { source: files["agent.ts"] };
    if (Object.keys(version).length === 0) await conversation.processors.use(AGENT, null);
    else await conversation.processors.install({ name: given, ...version });
    discard();
    setPicked(undefined);
    onInstalled(given);
  }

  const use = (version?: Version) => () =>
    attempt(() => conversation.processors.use(chosen.name, version?.seq ?? null));

  return (
    <div className="processor">
      <div className="processor-source">
        <div className="actions">
          {isNew ? (
            <input
              aria-label="Name"
              value={name}
              onChange={({ target }) => change({ name: target.value })}
            />
          ) : (
            <select
              aria-label="Version"
              value={shown?.seq ?? 0}
              onChange={({ target }) => setPicked(Number(target.value))}
            >
              {isAgent && <option value={0}>Built-in{running ? "" : " (running)"}</option>}
              {versions.map((version, index) => (
                <option key={version.seq} value={version.seq}>
                  Version {index + 1}
                  {version === running?.version ? " (running)" : ""}
                </option>
              ))}
            </select>
          )}
          {isAgent && (
            <select
              aria-label="File"
              value={file}
              onChange={({ target }) => setFile(target.value as keyof AgentFiles)}
            >
              <option value="agent.ts">Loop</option>
              <option value="prompt.md">Prompt</option>
            </select>
          )}
          <span className="spacer" />
          {isEdited && (
            <Button
              kind="quiet"
              onClick={() => {
                discard();
                setDiscards(discards + 1);
              }}
            >
              Discard edits
            </Button>
          )}
          {/* One button, so that it keeps the focus as its job changes. */}
          {(isNew || isEdited || !isRunning || !isAgent) && (
            <Button
              kind={isRunning && !isEdited ? "plain" : "primary"}
              onClick={
                isNew || isEdited ? () => attempt(install) : use(isRunning ? undefined : shown)
              }
            >
              {isNew || isEdited ? "Install" : isRunning ? "Switch off" : "Run this version"}
            </Button>
          )}
        </div>
        {(problem ?? reason) && (
          <div className="notice failed" role="alert">
            <CircleAlert />
            <p className="verbatim">
              {problem ?? `${isAgent ? "Rolled back" : "Paused"}. ${reason}`}
            </p>
          </div>
        )}
        <SourceEditor
          key={[key, file, discards, loads].join(" ")}
          path={isAgent ? file : "processor.ts"}
          text={files[file]}
          onChange={(text) => change({ [file]: text })}
        />
      </div>
      <div className="processor-facts">
        {isAgent && <AgentOptions conversation={conversation} kept={kept} attempt={attempt} />}
        {running || isAgent ? (
          <StateView conversation={conversation} name={chosen.name} version={running?.version} />
        ) : (
          <p className="note">
            It is not running. A processor runs in QuickJS, reads this conversation's log, and can
            ask for a tool or a model call. Your permissions and limits apply to it.
          </p>
        )}
      </div>
    </div>
  );
}
