// Between a case as it is stored, and as a trial needs it.
import { Failure } from "../../base/failure";
import type { BaseConversation } from "../../conversation/conversation";
import type { CaseRecord } from "../../storage/eval-records";
import { readStored } from "../../storage/read-stored";
import type { Storage } from "../../storage/storage";
import type { FileMap } from "../../workspace/files";
import { filePath } from "../../workspace/paths";
import { type Changes, Snapshot } from "../../workspace/snapshot";
import type { NewCase } from "./api";
import { caseRecordSchema, newCaseSchema, parsed } from "./schemas";
import { startingPoints } from "./starting-points";

export interface Case extends Omit<CaseRecord, "kind" | "time" | "snapshot"> {
  files: FileMap;
  checkFiles: FileMap;
  needsPython?: boolean;
}

const stored = (storage: Storage, hash?: string): Snapshot =>
  new Snapshot((each) => readStored(storage, each), hash);

/** Stores its files, so collection must be paused until the record is stored too. */
export async function newRecord(
  unchecked: NewCase,
  time: number,
  storage: Storage,
  open: (id: string) => Promise<BaseConversation>,
): Promise<CaseRecord> {
  const given = parsed(newCaseSchema, unchecked, "The case");
  const start = given.from && (await startOf(await open(given.from.conversation), given.from.at));
  const edit = await stored(storage).edit({
    ...under("files", start?.files),
    ...under("files", given.files),
    ...under("check", given.checkFiles),
  });
  const record = {
    kind: "case",
    id: crypto.randomUUID(),
    time,
    name: given.name,
    message: given.message ?? start?.message ?? "",
    checkCommand: (given.checkCommand ?? start?.checkCommand) || undefined,
    rubric: (given.rubric ?? start?.rubric) || undefined,
    editable: given.editable?.map(filePath),
    pictures: start?.pictures,
    snapshot: edit?.change.snapshot,
  };
  const checked = parsed(caseRecordSchema, record, "The case");
  if (edit) await storage.putObjects(edit.objects);
  return checked;
}

async function startOf({ journal, files }: BaseConversation, at?: number) {
  const { all, usual } = startingPoints(journal.events);
  const point = at === undefined ? usual : all.find((each) => each.at === at);
  if (!point)
    throw new Failure(
      "bad_input",
      `The conversation has no message${at === undefined ? "" : ` at event ${at}`} to start from.`,
    );
  await files.checkStored(point.at - 1);
  return { ...point, files: await files.at(undefined).changesTo(files.after(point.at - 1)) };
}

const under = (folder: string, files: Changes = {}): Changes =>
  Object.fromEntries(
    Object.entries(files).map(([path, file]) => [`${folder}/${filePath(path)}`, file]),
  );

export async function loadCase(record: CaseRecord, storage: Storage): Promise<Case> {
  const files = await contentsOf(stored(storage, record.snapshot));
  return { ...record, files: within("files", files), checkFiles: within("check", files) };
}

export async function contentsOf(snapshot: Snapshot): Promise<FileMap> {
  const files = (await snapshot.listAll()).map(async ({ path, hash }) => [
    path,
    await snapshot.readObject(hash),
  ]);
  return Object.fromEntries(await Promise.all(files));
}

export const within = (folder: string, files: FileMap): FileMap =>
  Object.fromEntries(
    Object.entries(files)
      .filter(([path]) => path.startsWith(`${folder}/`))
      .map(([path, content]) => [path.slice(folder.length + 1), content]),
  );
