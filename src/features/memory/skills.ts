import { Failure, failedToLoad, loadFailure, messageOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import type { SkillRecord, Source } from "../../storage/memory-records";
import type { Records } from "../../storage/records";
import type { Storage } from "../../storage/storage";
import { toText } from "../../workspace/files";
import { folderPrefix } from "../../workspace/paths";
import type { Incoming, Listing, Skipped } from "../../workspace/transfer/incoming";
import { checkLength } from "./limits";
import type { SkillFile } from "./skill-file";

const NOT_OF_THE_SKILL = /(^|\/)(\.git|node_modules|__pycache__)\//;

export const isSkillPath = (path: string): boolean =>
  /(^|\/)skill\.md$/i.test(path) && !NOT_OF_THE_SKILL.test(path);

export async function parseSkill(text: string, folder?: string): Promise<SkillFile> {
  const parser = await import("./skill-file").catch((error: unknown) =>
    Promise.reject(loadFailure(error)),
  );
  return parser.parseSkill(text, folder);
}

/** Reads each SKILL.md among the files. A broken one is set aside, and the others load. */
export async function readSkills(
  files: readonly { path: string; size: number; read(): Promise<Uint8Array> }[],
  topFolder = "",
): Promise<{ skills: (SkillFile & { path: string })[]; skipped: Skipped[] }> {
  const skills = new Map<string, SkillFile & { path: string }>();
  const skipped: Skipped[] = [];
  for (const { path, size, read } of files.filter(({ path }) => isSkillPath(path))) {
    try {
      checkLength("skill", size / 3);
      const text = toText(await read());
      if (text === undefined) throw new Error("It is not UTF-8 text. Save it again as UTF-8.");
      const skill = await parseSkill(text, path.split("/").at(-2) ?? topFolder);
      const first = skills.get(skill.name);
      // Projects often hold a copy for each agent.
      if (!first) skills.set(skill.name, { ...skill, path });
      else if (first.text !== skill.text) throw new Error(`${first.path} has the same name.`);
    } catch (error) {
      skipped.push({ path, reason: messageOf(error) });
    }
  }
  return { skills: [...skills.values()], skipped };
}

export class Skills {
  constructor(
    private readonly records: Records,
    private readonly storage: Storage,
  ) {}

  list(): Promise<readonly SkillRecord[]> {
    return this.records.list("skill");
  }

  async named(name: string): Promise<SkillRecord | undefined> {
    return (await this.list()).find((skill) => skill.name === name);
  }

  /** Each replaces a skill of the same name, unless `mayReplace` says no. `origin` names the folder or the zip. */
  async import(
    listing: Listing,
    origin?: string,
    task: Task = {},
    mayReplace = async (_names: string[]) => true,
  ): Promise<{ added: SkillRecord[]; replaced: SkillRecord[]; skipped: Skipped[] }> {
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

    const namesakes = (await this.list()).filter((old) =>
      skills.some(({ name }) => name === old.name),
    );
    const taken = namesakes.map(({ name }) => name);
    const replaces = taken.length === 0 || (await mayReplace(taken));

    return this.storage.pauseCollection(async () => {
      const added: SkillRecord[] = [];
      for (const { path, ...skill } of skills) {
        if (!replaces && taken.includes(skill.name)) continue;
        const stored = await this.#store(neighboursOf(path, files), task);
        skipped.push(
          ...stored.skipped.map((each) => ({ ...each, path: folderPrefix(path) + each.path })),
        );
        const source = { file: origin && !path.startsWith(origin) ? `${origin}/${path}` : path };
        added.push({ ...(await this.#recordFor(skill, source)), snapshot: stored.snapshot });
      }
      task.signal?.throwIfAborted();
      await this.records.put(...added);
      return { added, replaced: replaces ? namesakes : [], skipped };
    });
  }

  /** With `id`, it rewrites that skill, which may give it another name. */
  async save(
    text: string,
    { id, source }: { id?: string; source?: Source } = {},
  ): Promise<SkillRecord> {
    const old = id === undefined ? undefined : await this.records.get("skill", id);
    const skill = await parseSkill(text, old?.name);
    const namesake = await this.named(skill.name);
    if (namesake && namesake.id !== id)
      throw new Failure("bad_input", `There is already a skill named ${skill.name}.`);
    const record = {
      ...old,
      ...(await this.#recordFor(skill, source ?? old?.source ?? {})),
      ...(old && { id: old.id }),
    };
    await this.records.put(record);
    return record;
  }

  async #recordFor(skill: SkillFile, source: Source): Promise<SkillRecord> {
    const id = (await this.named(skill.name))?.id ?? this.records.newId();
    return { kind: "skill", id, time: this.records.now(), source, ...skill };
  }

  async #store(files: Incoming[], task: Task): Promise<{ snapshot?: string; skipped: Skipped[] }> {
    const [{ Snapshot }, { storeIncoming }, { clashes }] = await Promise.all([
      import("../../workspace/snapshot"),
      import("../../workspace/transfer/store-incoming"),
      import("../../workspace/transfer/incoming"),
    ]).catch(failedToLoad);
    const { entries, skipped } = await storeIncoming(files, this.storage, task);
    for (const clash of await clashes([...entries.keys()], [])) {
      entries.delete(clash.path);
      skipped.push(clash);
    }
    const edit = await new Snapshot(() => Promise.reject()).edit(Object.fromEntries(entries));
    if (edit) await this.storage.putObjects(edit.objects);
    return { snapshot: edit?.change.snapshot, skipped };
  }
}

function neighboursOf(skillPath: string, files: readonly Incoming[]): Incoming[] {
  const folder = folderPrefix(skillPath);
  return files
    .filter(({ path }) => path !== skillPath && path.startsWith(folder))
    .map((file) => ({ ...file, path: file.path.slice(folder.length) }));
}
