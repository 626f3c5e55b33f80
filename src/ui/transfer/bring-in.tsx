// The steps of bringing files in, with the questions that the user is asked on the way.
import type { ReactNode } from "react";
import type { Task } from "../../base/pace";
import type { ConversationFiles, OpenConversation } from "../../playground";
import { isSecretPath } from "../../workspace/secrets";
import { archiveFiles, countAdded, type Listing } from "../../workspace/transfer/incoming";
import { asProject } from "../../workspace/transfer/project";
import { problemOf } from "../problem";
import { addFiles } from "./add-files";
import {
  ArchiveOffer,
  type Choice,
  ImportChoices,
  SecretsOffer,
  SkippedFiles,
} from "./import-dialogs";
import { NameEncoding } from "./name-encoding";
import type { Bundle } from "./sources";

export interface Job {
  task: Task;
  existing?: ConversationFiles;
  getConversation(): Promise<OpenConversation>;
  openArchive?(archive: File): void;
  /** Shows a dialog until it is answered. */
  ask<Answer>(render: (answer: (value?: Answer) => void) => ReactNode): Promise<Answer | undefined>;
}

export async function addLoose(files: File[], { ask, getConversation, task }: Job): Promise<void> {
  const getFiles = async (): Promise<ConversationFiles> => (await getConversation()).files;
  const names = files.map(({ name }) => name).filter(isSecretPath);
  const takesAll =
    names.length === 0 ||
    (await ask<true>((answer) => <SecretsOffer names={names} onDone={answer} />));
  const taken = files.filter(({ name }) => takesAll || !isSecretPath(name));
  await addFiles(taken, getFiles, task);
}

export async function addBundle({ name, zip, list }: Bundle, job: Job): Promise<void> {
  const { ask, existing, getConversation, openArchive, task } = job;
  const listing = await list(task).catch((error: unknown) => {
    throw new Error(`${name}: ${problemOf(error)}`);
  });
  if (archiveFiles(listing.files)) {
    if (!openArchive) throw new Error(`${name} is an archive of conversations, not of files.`);
    // Safari unpacks what it downloads.
    if (!zip)
      throw new Error(`${name} is an unpacked Fumehood archive. Zip the folder, and add the zip.`);
    if (await ask<true>((answer) => <ArchiveOffer name={name} onDone={answer} />)) openArchive(zip);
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
  const offers = [project.packages, project.secrets, project.history];
  const choice =
    present.size > 0 || offers.some(({ files }) => files.length > 0)
      ? await ask<Choice>((answer) => (
          <ImportChoices name={name} project={project} present={present} onDone={answer} />
        ))
      : project;
  if (!choice) return;

  const unread =
    choice.files.length > 0
      ? await (await getConversation()).files.import(choice.files, task, choice.skipped)
      : [];
  const [added, skipped] = [countAdded(choice.files, unread), [...choice.skipped, ...unread]];
  if (added + skipped.length === 0) throw new Error(`${name} holds no files.`);
  if (skipped.length === 0) return;
  await ask((close) => (
    <SkippedFiles name={name} added={added} skipped={skipped} onClose={close} />
  ));
}

export async function openFolder(
  handle: FileSystemDirectoryHandle,
  { ask, getConversation, task }: Job,
): Promise<void> {
  const { folder, files } = await getConversation();
  const before = (await files.list()).length;
  const agrees = (names: string[]): Promise<true | undefined> =>
    ask<true>((answer) => <SecretsOffer names={names} inHistory onDone={answer} />);
  const { skipped } = await (await folder.load()).open(handle, task, agrees);
  const added = (await files.list()).length - before;
  if (skipped.length === 0) return;
  await ask((close) => (
    <SkippedFiles name={handle.name} added={added} skipped={skipped} onClose={close} />
  ));
}
