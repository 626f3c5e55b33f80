// Bringing files in and taking them out: one job at a time, each with progress and Cancel.
import { type ReactNode, useContext, useState } from "react";
import { messageOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import type { ConversationFiles, OpenConversation } from "../../playground";
import { toBytes } from "../../workspace/files";
import { isSecretPath } from "../../workspace/secrets";
import { archiveFiles, countAdded, type Listing } from "../../workspace/transfer/incoming";
import { download } from "../download";
import { addFiles } from "./add-files";
import {
  ArchiveOffer,
  type Choice,
  ImportChoices,
  SecretsOffer,
  SkippedFiles,
} from "./import-dialogs";
import { NameEncoding } from "./name-encoding";
import { OpenArchive } from "./open-archive";
import { folderPicker } from "./pick";
import type { Bundle, Source } from "./sources";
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

  async function addLoose(files: File[], task: Task): Promise<void> {
    const names = files.map(({ name }) => name).filter(isSecretPath);
    const takesAll =
      names.length === 0 ||
      (await ask<true>((answer) => <SecretsOffer names={names} onDone={answer} />));
    const taken = files.filter(({ name }) => takesAll || !isSecretPath(name));
    await addFiles(taken, getFiles, task);
  }

  async function addBundle({ name, zip, list }: Bundle, task: Task): Promise<void> {
    const { asProject } = await import("../../workspace/transfer/project");
    const listing = await list(task).catch((error: unknown) => {
      throw new Error(`${name}: ${messageOf(error)}`);
    });
    if (archiveFiles(listing.files)) {
      if (!openArchive) throw new Error(`${name} is an archive of conversations, not of files.`);
      // Safari unpacks what it downloads.
      if (!zip)
        throw new Error(
          `${name} is an unpacked Fumehood archive. Zip the folder, and add the zip.`,
        );
      if (await ask<true>((answer) => <ArchiveOffer name={name} onDone={answer} />))
        openArchive(zip);
      return;
    }
    const named = listing.guessedNames
      ? await ask<Listing>((answer) => (
          <NameEncoding
            name={name}
            first={listing}
            list={(encoding) => list({}, encoding)}
            onDone={answer}
          />
        ))
      : listing;
    if (!named) return;
    const project = await asProject(named, task.signal);
    const present = new Set(await existing?.list());
    const choice =
      project.packages.files.length + project.secrets.files.length + present.size > 0
        ? await ask<Choice>((answer) => (
            <ImportChoices name={name} project={project} present={present} onDone={answer} />
          ))
        : project;
    if (!choice) return;

    const unread =
      choice.files.length > 0
        ? await (await getFiles()).import(choice.files, task, choice.skipped)
        : [];
    const [added, skipped] = [countAdded(choice.files, unread), [...choice.skipped, ...unread]];
    if (added + skipped.length === 0) throw new Error(`${name} holds no files.`);
    if (skipped.length === 0) return;
    await ask((close) => (
      <SkippedFiles name={name} added={added} skipped={skipped} onClose={close} />
    ));
  }

  async function openFolder(handle: FileSystemDirectoryHandle, task: Task): Promise<void> {
    const { folder, files } = await getConversation();
    const before = (await files.list()).length;
    const { skipped } = await folder.open(handle, task);
    const added = (await files.list()).length - before;
    if (skipped.length === 0) return;
    await ask((close) => (
      <SkippedFiles name={handle.name} added={added} skipped={skipped} onClose={close} />
    ));
  }

  return {
    openFolder: folderPicker(
      (handle) => start(`Opening ${handle.name}`, (task) => openFolder(handle, task)),
      onProblem,
    ),
    add(sources) {
      const files = sources.filter((source) => source instanceof File);
      if (files.length > 0)
        start(`Adding ${files.length === 1 ? files[0]?.name : "files"}`, (task) =>
          addLoose(files, task),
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
    idle,
    view: (
      <>
        {progress && !dialog && <JobProgress {...progress} />}
        {dialog}
      </>
    ),
  };
}
