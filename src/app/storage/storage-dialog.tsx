import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { codeOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import { writtenBlob } from "../../base/streams";
import { eraseStored } from "../../models/browser/store";
import type { OpenPlayground } from "../../playground";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { download } from "../../ui/download";
import { problemOf } from "../../ui/problem";
import { pickArchive } from "../../ui/transfer/pick";
import { JobProgress, useJobs } from "../../ui/transfer/use-jobs";
import { formatSize } from "../../workspace/files";
import { goTo, linkTo } from "../route";
import { eraseSettings, type Settings } from "../settings/settings";
import { ConversationSizes } from "./conversation-sizes";
import { describeRestore } from "./describe-restore";
import {
  applyPreferences,
  currentPreferences,
  offeredPreferences,
  type Preferences,
} from "./preferences";
import { PreferencesOffer } from "./preferences-offer";
import { formatSpace, type Measures, measure, Usage } from "./usage";
import "./storage.css";

interface Props {
  playground: OpenPlayground;
  /** An archive of either kind that the user has agreed to bring in. */
  archive?: File;
  onSettings(settings: Settings): void;
  onClose(): void;
}

export default function StorageDialog({
  playground,
  archive,
  onSettings,
  onClose,
}: Props): ReactNode {
  const { storage } = playground;
  const [measures, setMeasures] = useState<Measures>();
  const [problem, setProblem] = useState<string>();
  const [result, setResult] = useState<string>();
  const [offered, setOffered] = useState<Preferences>();
  const [erasing, setErasing] = useState(false);
  const { start, progress } = useJobs(setProblem);
  const busy = progress !== undefined;

  useEffect(() => {
    if (!busy) measure(storage).then(setMeasures, (error: unknown) => setProblem(problemOf(error)));
  }, [storage, busy]);

  /** The job gives the words for how it went. */
  function run(title: string, job: (task: Task) => Promise<string | undefined>): void {
    setResult(undefined);
    start(title, async (task) => setResult(await job(task)));
  }

  async function backUp(task: Task): Promise<string> {
    const app = await currentPreferences(storage);
    const backup = await writtenBlob((stream) => playground.backupTo(stream, task, { app }));
    const name = `fumehood-backup-${new Date().toLocaleDateString("sv")}.zip`;
    download(name, backup);
    return `The browser was given ${name} (${formatSpace(backup.size)}) to download.`;
  }

  async function restore(file: File, task: Task): Promise<string> {
    const restored = await playground.restoreWithRecords(file, task);
    setOffered(await offeredPreferences(restored.records.app, storage));
    return describeRestore(restored);
  }

  async function importOne(file: File, task: Task): Promise<undefined> {
    goTo((await playground.import(file, task)).id);
    onClose();
  }

  async function apply(preferences: Preferences): Promise<string> {
    onSettings(await applyPreferences(preferences, storage));
    return "The settings are applied. A backup holds no key, so enter yours in Settings and Connections.";
  }

  async function collect({ signal, onProgress }: Task): Promise<string> {
    let freed = await storage.heaps.size();
    await playground.collect((bytes, done, total) => {
      signal?.throwIfAborted();
      onProgress?.(done, total);
      freed += bytes;
    });
    freed -= await storage.heaps.size();
    return freed > 0 ? `Freed ${formatSpace(freed)}.` : "There was nothing to free.";
  }

  async function drop(id: string, task: Task): Promise<string> {
    const freed = await playground.dropOldVersions(id, task);
    const { oldVersions } = await playground.storageUse(id, task);
    const shared = `${formatSpace(oldVersions)} stays, since a fork or another conversation has those versions too.`;
    return `Freed ${formatSpace(freed)}. ${oldVersions > 0 ? shared : ""}`;
  }

  async function clearVariables(): Promise<string> {
    await storage.heaps.clear();
    return "The saved variables are cleared.";
  }

  async function clearPackages(): Promise<string> {
    await playground.packages.clear();
    return "The packages are cleared.";
  }

  async function erase(task: Task): Promise<undefined> {
    await playground.erase(task);
    await playground.memory.stores.meaning.removeDownload();
    await eraseStored();
    eraseSettings();
    // A reload also drops what the page holds in memory, such as unsent text.
    history.replaceState(null, "", linkTo());
    location.reload();
  }

  const begun = useRef<File>(undefined);
  const bringIn = useEffectEvent((file: File) =>
    run(`Importing ${file.name}`, (task) =>
      importOne(file, task).catch((error: unknown) =>
        codeOf(error) === "is_backup" ? restore(file, task) : Promise.reject(error),
      ),
    ),
  );
  useEffect(() => {
    if (archive && archive !== begun.current) bringIn(archive);
    begun.current = archive;
  }, [archive]);

  const row = (words: string, note: string, label: string, onClick: () => void): ReactNode => (
    <div className="storage-row">
      <p>
        {words} <span className="note">{note}</span>
      </p>
      {/* Not `disabled`, which would drop the focus of whoever just pressed it. */}
      <Button aria-disabled={busy} onClick={busy ? undefined : onClick}>
        {label}
      </Button>
    </div>
  );

  return (
    <>
      <Dialog
        wide
        title="Storage"
        onClose={() => {
          progress?.cancel();
          onClose();
        }}
      >
        <div className="dialog-body storage">
          <Usage measures={measures} />
          {row(
            "Backup",
            "One zip with every conversation, its files, memory, your settings and connections. It holds no key.",
            "Back up everything",
            () => run("Backing up", backUp),
          )}
          {row(
            "Restore",
            "Adds the conversations that are missing here, and overwrites nothing.",
            "Restore a backup",
            () =>
              pickArchive((file) => run(`Restoring ${file.name}`, (task) => restore(file, task))),
          )}
          {row(
            "Import",
            "Opens a conversation that was exported from the list, here or elsewhere.",
            "Import a conversation",
            () =>
              pickArchive((file) => run(`Importing ${file.name}`, (task) => importOne(file, task))),
          )}
          {row(
            "Garbage",
            "Removes what no conversation needs, such as the files of a cancelled import.",
            "Collect garbage",
            () => run("Collecting garbage", collect),
          )}
          {row(
            `Variables: ${formatSize(measures?.variableBytes ?? 0)}`,
            "They let code go on after a reload, a fork or a rewind. Without them it starts afresh.",
            "Clear saved variables",
            () => run("Clearing the variables", clearVariables),
          )}
          {row(
            `Packages: ${formatSpace(measures?.packageBytes ?? 0)}`,
            "All conversations share them. Without them, a project needs npm install or pip install again.",
            "Clear packages",
            () => run("Clearing the packages", clearPackages),
          )}
          {row(
            "Erase",
            "Removes all conversations, memory, settings and keys from this browser.",
            "Erase everything",
            () => setErasing(true),
          )}
          <ConversationSizes
            playground={playground}
            busy={busy}
            onDrop={(id) => run("Dropping old versions", (task) => drop(id, task))}
          />
        </div>
        <div className="storage-outcome">
          {progress && <JobProgress {...progress} />}
          {problem && (
            <p className="check-result bad" role="alert">
              <CircleAlert />
              {problem}
            </p>
          )}
          <div role="status">
            {result && (
              <p className="check-result good">
                <CircleCheck />
                {result}
              </p>
            )}
          </div>
        </div>
      </Dialog>
      {offered && (
        <PreferencesOffer
          preferences={offered}
          onDone={(accepted) => {
            setOffered(undefined);
            if (accepted) run("Applying the settings", () => apply(offered));
          }}
        />
      )}
      {erasing && (
        <Dialog title="Erase everything?" onClose={() => setErasing(false)}>
          <p className="dialog-body">
            Every conversation and its files, memory, your settings and your keys will be erased
            from this browser, and any running turn will stop. Only a backup can bring them back.
          </p>
          <footer>
            <Button data-first onClick={() => setErasing(false)}>
              Cancel
            </Button>
            <Button
              kind="danger"
              onClick={() => {
                setErasing(false);
                run("Erasing", erase);
              }}
            >
              Erase
            </Button>
          </footer>
        </Dialog>
      )}
    </>
  );
}
