import { Pencil } from "lucide-react";
import { type ReactNode, useId } from "react";
import { BUILT_IN_SKILLS, loadBuiltInSkill, type Memory } from "../../playground";
import { toBytes } from "../../workspace/files";
import { IconButton } from "../controls";
import { useEditing } from "../drafts/use-draft";
import { useLoaded } from "../use-loaded";
import { Entries, TextForm } from "./entry";
import { useDraftName, usePage } from "./page";

type Skill = Awaited<ReturnType<typeof loadBuiltInSkill>>;

const loadAll = (): Promise<Skill[]> => Promise.all(BUILT_IN_SKILLS.map(loadBuiltInSkill));

/** The copy has the files that its steps need. */
async function saveCopy(memory: Memory, { name, text, files }: Skill): Promise<void> {
  const all = Object.entries({ ...files, "SKILL.md": text }).map(([file, content]) => {
    const bytes = toBytes(content);
    return { path: `${name}/${file}`, size: bytes.length, read: async () => bytes };
  });
  const { skipped } = await memory.skills.import({ files: all, skipped: [] }, name, {}, ([taken]) =>
    Promise.reject(new Error(`There is already a skill named ${taken}.`)),
  );
  if (skipped[0]) throw new Error(skipped[0].reason);
}

/** `replaced` are the names of the user's own skills. */
export function BuiltInSkills({ replaced }: { replaced: string[] }): ReactNode {
  const { value: skills, error } = useLoaded(loadAll);
  return (
    <>
      <p className="note">
        These are built in, for QuickJS with packages allowed. A skill of the same name takes the
        place of one.
      </p>
      {error && <p role="alert">{error}</p>}
      <Entries items={skills?.filter(({ name }) => !replaced.includes(name))}>
        {(skill) => <BuiltInEntry key={skill.name} skill={skill} />}
      </Entries>
    </>
  );
}

function BuiltInEntry({ skill }: { skill: Skill }): ReactNode {
  const { memory } = usePage();
  const draft = useDraftName(`built-in ${skill.name}`);
  const [editing, setEditing] = useEditing(draft);
  const bodyId = useId();
  return editing ? (
    <li>
      <TextForm
        label="Text of the skill"
        text={skill.text}
        draft={draft}
        onSave={(text) => saveCopy(memory, { ...skill, text })}
        onDone={() => setEditing(false)}
      />
    </li>
  ) : (
    <li>
      <div className="entry-body" id={bodyId}>
        <strong>{skill.name}</strong>
        <p>{skill.description}</p>
        <p className="note origin">Built in</p>
      </div>
      <IconButton
        label="Read, or edit a copy"
        icon={Pencil}
        aria-describedby={bodyId}
        onClick={() => setEditing(true)}
      />
    </li>
  );
}
