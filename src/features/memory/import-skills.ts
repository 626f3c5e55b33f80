import { Failure } from "../../base/failure";
import type { Task } from "../../base/pace";
import type { SkillRecord, Source } from "../../storage/memory-records";
import type { Records } from "../../storage/records";
import type { Storage } from "../../storage/storage";
import { folderPrefix } from "../../workspace/paths";
import { Snapshot } from "../../workspace/snapshot";
import {
  clashes,
  type Incoming,
  type Listing,
  type Skipped,
} from "../../workspace/transfer/incoming";
import { storeIncoming } from "../../workspace/transfer/store-incoming";
import type { SkillFile } from "./skill-file";
import { isSkillPath, NOT_OF_THE_SKILL, readSkills } from "./skill-folders";

export interface Imported {
  added: SkillRecord[];
  replaced: SkillRecord[];
  skipped: Skipped[];
}

interface Options {
  records: Records;
  storage: Storage;
  recordFor(skill: SkillFile, source: Source): Promise<SkillRecord>;
  origin?: string;
  task: Task;
  mayReplace(names: string[]): Promise<boolean>;
}

export async function importSkills(
  listing: Listing,
  { records, storage, recordFor, origin, task, mayReplace }: Options,
): Promise<Imported> {
  const files = listing.files.filter(({ path }) => !NOT_OF_THE_SKILL.test(path));
  const unread = listing.skipped.filter(({ path }) => !NOT_OF_THE_SKILL.test(`${path}/`));
  if (![...files, ...unread].some(({ path }) => isSkillPath(path)))
    throw new Failure("no_skill", `There is no SKILL.md in ${origin ?? "these files"}.`);
  const { skills, skipped } = await readSkills(files, origin?.replace(/\.(zip|skill|md)$/i, ""));
  const folders = skills.map(({ path }) => folderPrefix(path));
  skipped.push(
    ...unread.filter(
      ({ path }) => isSkillPath(path) || folders.some((each) => path.startsWith(each)),
    ),
  );

  const namesakes = (await records.list("skill")).filter((old) =>
    skills.some(({ name }) => name === old.name),
  );
  const taken = namesakes.map(({ name }) => name);
  const replaces = taken.length === 0 || (await mayReplace(taken));

  return storage.pauseCollection(async () => {
    const added: SkillRecord[] = [];
    for (const { path, ...skill } of skills) {
      if (!replaces && taken.includes(skill.name)) continue;
      const stored = await store(neighboursOf(path, files), storage, task);
      skipped.push(
        ...stored.skipped.map((each) => ({ ...each, path: folderPrefix(path) + each.path })),
      );
      const source = { file: origin && !path.startsWith(origin) ? `${origin}/${path}` : path };
      added.push({ ...(await recordFor(skill, source)), snapshot: stored.snapshot });
    }
    task.signal?.throwIfAborted();
    await records.put(...added);
    return { added, replaced: replaces ? namesakes : [], skipped };
  });
}

async function store(
  files: Incoming[],
  storage: Storage,
  task: Task,
): Promise<{ snapshot?: string; skipped: Skipped[] }> {
  const { entries, skipped } = await storeIncoming(files, storage, task);
  for (const clash of await clashes([...entries.keys()], [])) {
    entries.delete(clash.path);
    skipped.push(clash);
  }
  const edit = await new Snapshot(() => Promise.reject()).edit(Object.fromEntries(entries));
  if (edit) await storage.putObjects(edit.objects);
  return { snapshot: edit?.change.snapshot, skipped };
}

function neighboursOf(skillPath: string, files: readonly Incoming[]): Incoming[] {
  const folder = folderPrefix(skillPath);
  return files
    .filter(({ path }) => path !== skillPath && path.startsWith(folder))
    .map((file) => ({ ...file, path: file.path.slice(folder.length) }));
}
