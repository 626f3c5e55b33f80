import { FileArchive, FolderOpen, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Task } from "../../base/pace";
import type { Memory } from "../../playground";
import type { SkillRecord } from "../../storage/memory-records";
import { Button } from "../controls";
import { useEditing } from "../drafts/use-draft";
import { problemOf } from "../problem";
import { listingOf } from "../transfer/listings";
import { pick } from "../transfer/pick";
import { fromZip, type Source } from "../transfer/sources";
import { BuiltInSkills } from "./built-in-skills";
import { Entries, Entry, TextForm } from "./entry";
import { type AskAbout, useNamesakes } from "./namesakes";
import { type Report, reportOn, useDraftName, usePage } from "./page";
import { useRecords } from "./use-records";

const TEMPLATE = "---\nname: \ndescription: \n---\n\n";

export function SkillsSection(): ReactNode {
  const { memory, run } = usePage();
  const skills = useRecords(memory, "skill");
  const draft = useDraftName("new skill");
  const [writing, setWriting] = useEditing(draft);
  const [ask, question] = useNamesakes("skill");
  const add = (sources: Source[]): void =>
    run("Importing skills", (task) => importSkills(memory, sources, task, ask));
  return (
    <>
      <p className="note">
        A skill is a folder with a SKILL.md, as other agents use. The agent sees each description,
        and reads the rest when it fits the job.
      </p>
      <div className="add-row">
        <Button icon={FolderOpen} onClick={() => pick("folder", add)}>
          Import a folder
        </Button>
        <Button icon={FileArchive} onClick={() => pick("files", add)}>
          Import a zip or file
        </Button>
        <Button icon={Plus} onClick={() => setWriting(true)}>
          Write one
        </Button>
      </div>
      {writing && (
        <TextForm
          label="SKILL.md"
          text={TEMPLATE}
          draft={draft}
          onSave={(text) => memory.skills.save(text)}
          onDone={() => setWriting(false)}
        />
      )}
      <Entries
        items={skills?.toSorted((a, b) => a.name.localeCompare(b.name))}
        empty="No skills of your own yet."
      >
        {(skill) => <SkillEntry key={skill.id} skill={skill} />}
      </Entries>
      {skills && <BuiltInSkills replaced={skills.map(({ name }) => name)} />}
      {question}
    </>
  );
}

export function SkillEntry({ skill }: { skill: SkillRecord }): ReactNode {
  const { memory } = usePage();
  return (
    <Entry record={skill} onSave={(text) => memory.skills.save(text, { id: skill.id })}>
      <strong>{skill.name}</strong>
      <p>{skill.description}</p>
    </Entry>
  );
}

async function importSkills(
  memory: Memory,
  sources: Source[],
  task: Task,
  ask: AskAbout,
): Promise<Report> {
  const problems: string[] = [];
  const counts = { Imported: 0, "Already had": 0 };
  const replaced: SkillRecord[] = [];
  async function mayReplace(names: string[]): Promise<boolean> {
    const replaces = (await ask(names)) === "replace";
    if (!replaces) counts["Already had"] += names.length;
    return replaces;
  }
  for (const given of sources) {
    // A packaged skill is a zip by another name.
    const source = given instanceof File && /\.skill$/i.test(given.name) ? fromZip(given) : given;
    try {
      const {
        added,
        replaced: old,
        skipped,
      } = await memory.skills.import(await listingOf(source, task), source.name, task, mayReplace);
      counts.Imported += added.length - old.length;
      replaced.push(...old);
      problems.push(...skipped.map(({ path, reason }) => `${path}: ${reason}`));
    } catch (error) {
      task.signal?.throwIfAborted();
      problems.push(problemOf(error));
    }
  }
  return { ...reportOn(memory, "skill", counts, replaced), problems };
}
