import { Failure, failedToLoad } from "../../base/failure";
import type { Task } from "../../base/pace";
import type { SkillRecord, Source } from "../../storage/memory-records";
import type { Records } from "../../storage/records";
import type { Storage } from "../../storage/storage";
import type { Listing } from "../../workspace/transfer/incoming";
import type { Imported } from "./import-skills";
import { parseSkill } from "./parse-skill";
import type { SkillFile } from "./skill-file";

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
  ): Promise<Imported> {
    const { importSkills } = await import("./import-skills").catch(failedToLoad);
    const { records, storage } = this;
    const recordFor = this.#recordFor.bind(this);
    return importSkills(listing, { records, storage, recordFor, origin, task, mayReplace });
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
}
