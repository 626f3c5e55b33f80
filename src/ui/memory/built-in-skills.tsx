import { Pencil } from "lucide-react";
import { type ReactNode, useId } from "react";
import { BUILT_IN_SKILLS, loadBuiltInSkill } from "../../playground";
import { IconButton } from "../controls";
import { useEditing } from "../drafts/use-draft";
import { useLoaded } from "../use-loaded";
import { Entries, TextForm } from "./entry";
import { useDraftName, usePage } from "./page";

type Skill = Awaited<ReturnType<typeof loadBuiltInSkill>>;

const loadAll = (): Promise<Skill[]> => Promise.all(BUILT_IN_SKILLS.map(loadBuiltInSkill));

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
        onSave={(text) => memory.skills.saveCopy(text, skill.files)}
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
