// Bringing files in and taking them out: one job at a time, each with progress and Cancel.
import { type ReactNode, useContext, useState } from "react";
import { loadFailure } from "../../base/failure";
import type { ConversationFiles, OpenConversation } from "../../playground";
import { toBytes } from "../../workspace/files";
import { download } from "../download";
import type * as Steps from "./bring-in";
import { OpenArchive } from "./open-archive";
import { folderPicker } from "./pick";
import type { Source } from "./sources";
import { JobProgress, useJobs } from "./use-jobs";

export interface Transfers {
  add(sources: Source[]): void;
  /** Undefined where the browser cannot write to a folder. Call it from a click. */
  openFolder?(): void;
  downloadZip(name: string): void;
  downloadPatch(name: string): void;
  /** Resolves when every job so far has ended. */
  idle(): Promise<void>;
  /** The progress bar and any dialog. */
  view: ReactNode;
}

interface Options {
  /** Undefined until there is a conversation. */
  existing?: ConversationFiles;
  /** Makes the conversation if need be, so it is called only when there is something to add. */
  getConversation(): Promise<OpenConversation>;
  onProblem(message: string | undefined): void;
}

export function useTransfers({ existing, getConversation, onProblem }: Options): Transfers {
  const getFiles = async (): Promise<ConversationFiles> => (await getConversation()).files;
  const { start, idle, progress } = useJobs(onProblem);
  const openArchive = useContext(OpenArchive);
  const [dialog, setDialog] = useState<ReactNode>();

  function ask<Answer>(
    render: (answer: (value?: Answer) => void) => ReactNode,
  ): Promise<Answer | undefined> {
    return new Promise<Answer | undefined>((resolve) => setDialog(render(resolve))).finally(() =>
      setDialog(undefined),
    );
  }

  function bringIn(
    title: string,
    work: (steps: typeof Steps, job: Steps.Job) => Promise<void>,
  ): void {
    start(title, async (task) => {
      const steps = await import("./bring-in").catch((cause: unknown) => {
        throw loadFailure(cause);
      });
      await work(steps, { task, existing, getConversation, openArchive, ask });
    });
  }

  return {
    openFolder: folderPicker(
      (handle) => bringIn(`Opening ${handle.name}`, (steps, job) => steps.openFolder(handle, job)),
      onProblem,
    ),
    add(sources) {
      const files = sources.filter((source) => source instanceof File);
      const title = `Adding ${files.length === 1 ? files[0]?.name : "files"}`;
      if (files.length > 0) bringIn(title, (steps, job) => steps.addLoose(files, job));
      for (const source of sources) {
        if (!(source instanceof File))
          bringIn(`Adding ${source.name}`, (steps, job) => steps.addBundle(source, job));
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
    idle,
    view: (
      <>
        {progress && !dialog && <JobProgress {...progress} />}
        {dialog}
      </>
    ),
  };
}
