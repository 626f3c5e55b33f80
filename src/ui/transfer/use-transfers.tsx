// Bringing files in and taking them out: one job at a time, each with progress and Cancel.
import { type ReactNode, useState } from "react";
import { messageOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import { Queue } from "../../base/queue";
import type { ConversationFiles } from "../../harness/conversation-files";
import { toBytes } from "../../workspace/files";
import { Button } from "../controls";
import { download } from "../download";
import { addFiles } from "./add-files";
import { type Choice, ImportChoices, SkippedFiles } from "./import-dialogs";
import type { Bundle, Source } from "./sources";

export interface Transfers {
  add(sources: Source[]): void;
  downloadZip(name: string): void;
  downloadPatch(name: string): void;
  /** Resolves when every job so far has ended. */
  idle(): Promise<void>;
  /** The progress bar and any dialog. */
  view: ReactNode;
}

interface Progress {
  title: string;
  done?: number;
  total?: number;
  cancel(): void;
}

interface Options {
  /** Undefined until there is a conversation. */
  existing?: ConversationFiles;
  /** Makes the conversation if need be, so it is called only when there is something to add. */
  getFiles(): Promise<ConversationFiles>;
  onProblem(message: string | undefined): void;
}

export function useTransfers({ existing, getFiles, onProblem }: Options): Transfers {
  const [jobs] = useState(() => new Queue());
  const [progress, setProgress] = useState<Progress>();
  const [dialog, setDialog] = useState<ReactNode>();

  function start(title: string, job: (task: Task) => Promise<void>): void {
    onProblem(undefined);
    jobs.run(async () => {
      const controller = new AbortController();
      const cancel = (): void => controller.abort();
      setProgress({ title, cancel });
      try {
        await job({
          signal: controller.signal,
          onProgress: (done, total) => setProgress({ title, done, total, cancel }),
        });
      } catch (error) {
        if (!controller.signal.aborted) onProblem(messageOf(error));
      } finally {
        setProgress(undefined);
      }
    });
  }

  function ask<Answer>(
    render: (answer: (value?: Answer) => void) => ReactNode,
  ): Promise<Answer | undefined> {
    return new Promise<Answer | undefined>((resolve) => setDialog(render(resolve))).finally(() =>
      setDialog(undefined),
    );
  }

  async function addBundle({ name, list }: Bundle, task: Task): Promise<void> {
    const { asProject } = await import("../../workspace/transfer/project");
    const listing = await list(task).catch((error: unknown) => {
      throw new Error(`${name}: ${messageOf(error)}`);
    });
    const project = await asProject(listing, task.signal);
    const present = new Set(await existing?.list());
    const choice =
      project.packages.files.length > 0 || present.size > 0
        ? await ask<Choice>((answer) => (
            <ImportChoices name={name} project={project} present={present} onDone={answer} />
          ))
        : project;
    if (!choice) return;

    const unread =
      choice.files.length > 0 ? await (await getFiles()).import(choice.files, task) : [];
    const [added, skipped] = [choice.files.length - unread.length, [...choice.skipped, ...unread]];
    if (added + skipped.length === 0) throw new Error(`${name} holds no files.`);
    if (skipped.length === 0) return;
    setProgress(undefined);
    await ask((close) => (
      <SkippedFiles name={name} added={added} skipped={skipped} onClose={close} />
    ));
  }

  return {
    add(sources) {
      const files = sources.filter((source) => source instanceof File);
      if (files.length > 0)
        start(`Adding ${files.length === 1 ? files[0]?.name : "files"}`, (task) =>
          addFiles(files, getFiles, task),
        );
      for (const source of sources) {
        if (!(source instanceof File))
          start(`Adding ${source.name}`, (task) => addBundle(source, task));
      }
    },
    downloadZip: (name) =>
      start("Packing the workspace", async (task) =>
        download(`${name}.zip`, await (await getFiles()).exportZip(task)),
      ),
    downloadPatch: (name) =>
      start("Writing the patch", async (task) => {
        const patch = await (await getFiles()).exportPatch(task);
        if (patch === "")
          throw new Error("There is no patch: no file has changed since it was added.");
        download(`${name}.patch`, toBytes(patch));
      }),
    idle: () => jobs.idle(),
    view: (
      <>
        {progress && !dialog && (
          <div className="transfer">
            <span>{progress.title}</span>
            <span className="note">
              {[progress.done, progress.total]
                .flatMap((count) => count?.toLocaleString("en") ?? [])
                .join(" of ")}
            </span>
            <progress
              aria-label={progress.title}
              value={progress.total && progress.done}
              max={progress.total}
            />
            <Button kind="quiet" onClick={progress.cancel}>
              Cancel
            </Button>
          </div>
        )}
        {dialog}
      </>
    ),
  };
}
