import { type ReactNode, useMemo, useSyncExternalStore } from "react";
import type { MeaningStatus, PlaygroundMemory } from "../../playground";
import { Button, Checkbox, Spinner } from "../../ui/controls";
import { MemoryDialog } from "../../ui/memory/memory-dialog";
import type { Citation, Section } from "../../ui/memory/open-memory";
import { usePage } from "../../ui/memory/page";
import { formatSize } from "../../workspace/files";
import type { Listed } from "../conversation-list";
import { linkTo } from "../route";
import { chosenModel } from "../settings/models";
import type { Settings } from "../settings/settings";

interface Controls {
  memory: PlaygroundMemory;
  settings: Settings;
  onSettings(change: Partial<Settings>): void;
}

interface Props extends Controls {
  title: string;
  section: Section;
  conversations: Listed[];
  /** Why the last consolidation that began by itself failed. */
  idleProblem?: string;
  onShow(citation: Citation): void;
  onClose(): void;
}

export default function MemoryPage({
  title,
  section,
  conversations,
  idleProblem,
  onShow,
  onClose,
  ...controls
}: Props): ReactNode {
  const titles = useMemo(
    () => new Map(conversations.map(({ id, title }) => [id, title])),
    [conversations],
  );
  return (
    <MemoryDialog
      memory={controls.memory.stores}
      title={title}
      section={section}
      titles={titles}
      linkTo={linkTo}
      show={onShow}
      onLeave={onClose}
      consolidation={<Consolidation {...controls} problem={idleProblem} />}
      options={<SearchByMeaning {...controls} />}
    />
  );
}

function Consolidation({
  memory,
  settings,
  problem,
  onSettings,
}: Controls & { problem?: string }): ReactNode {
  const { run } = usePage();
  const running = useSyncExternalStore(memory.onConsolidating.add, () => memory.consolidating);
  const start = (): void =>
    run("Reading conversations", async (task) => {
      const pass = await memory.consolidate({ ...task, model: chosenModel() });
      return { done: pass ? "The pass is finished." : "There was nothing new to read." };
    });
  return (
    <>
      <div className="add-row">
        <p className="note">
          {settings.model
            ? `${settings.model.name} reads what is new, keeps the facts, merges repeats and proposes skills.`
            : "It needs a model. Choose one in the settings."}
        </p>
        {running && <Spinner />}
        <Button
          disabled={!settings.model}
          onClick={running ? () => memory.stopConsolidating() : start}
        >
          {running ? "Stop consolidating" : "Consolidate now"}
        </Button>
      </div>
      <Checkbox
        checked={settings.consolidateWhenIdle}
        onChange={(consolidateWhenIdle) => onSettings({ consolidateWhenIdle })}
        hint={problem ?? "Two minutes after the last turn, while a tab is open. It spends tokens."}
      >
        Consolidate when idle
      </Checkbox>
    </>
  );
}

function SearchByMeaning({ memory, settings, onSettings }: Controls): ReactNode {
  const { attempt } = usePage();
  const { meaning } = memory.stores;
  const status = useSyncExternalStore(meaning.onChange.add, () => meaning.status);
  async function turnOff(): Promise<void> {
    onSettings({ searchByMeaning: false });
    meaning.stop();
    await attempt(() => meaning.removeDownload());
  }
  return (
    <>
      <h3>Search by meaning</h3>
      <p>
        Search matches words. With a small model it also matches meaning, so that “car” finds
        “drives a Volvo”. The model, all-MiniLM-L6-v2, is a download of 24 MB from huggingface.co,
        and 15 MB from this site to run it. It runs in this browser, so your text goes nowhere, and
        it is best at English.
      </p>
      <div className="add-row">
        <p className="note" role="status">
          {describe(status)}
        </p>
        {"total" in status && (
          <progress
            aria-label="Search by meaning"
            value={status.done}
            max={status.total || undefined}
          />
        )}
        {status.state === "failed" && (
          <Button onClick={() => memory.searchByMeaning({})}>Try again</Button>
        )}
        {settings.searchByMeaning ? (
          <Button onClick={turnOff}>
            {status.state === "downloading" ? "Cancel the download" : "Turn off and remove"}
          </Button>
        ) : (
          <Button kind="primary" onClick={() => onSettings({ searchByMeaning: true })}>
            Download and turn on
          </Button>
        )}
      </div>
    </>
  );
}

function describe(status: MeaningStatus): string {
  switch (status.state) {
    case "off":
      return "It is off.";
    case "ready":
      return "It is on.";
    case "downloading":
      return `Downloading: ${formatSize(status.done)}`;
    case "indexing":
      return `Reading your memory: ${status.done.toLocaleString("en")} of ${status.total.toLocaleString("en")}`;
    case "failed":
      return status.message;
  }
}
