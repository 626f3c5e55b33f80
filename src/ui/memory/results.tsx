import { type ReactNode, useCallback, useMemo } from "react";
import type { Memory } from "../../playground";
import { Collection } from "../../playground";
import type { InstructionsRecord, SkillRecord } from "../../storage/memory-records";
import { Spinner } from "../controls";
import { useLoaded } from "../use-loaded";
import { Entries, Origin } from "./entry";
import { FactEntry } from "./facts";
import { InstructionsEntry } from "./instructions";
import { usePage } from "./page";
import { SkillEntry } from "./skills";
import { useRecords } from "./use-records";

const SPEAKERS = {
  user: "You",
  agent: "The agent",
  call: "A call",
  result: "A result",
  event: "An event",
};

/** From all of memory. */
export function Results({ query }: { query: string }): ReactNode {
  const { memory, show } = usePage();
  const [facts, skills, instructions] = [
    useRecords(memory, "fact"),
    useRecords(memory, "skill"),
    useRecords(memory, "instructions"),
  ];
  const procedures = useMemo(() => {
    const all = skills && instructions && [...instructions, ...skills];
    return all && new Collection("procedures", undefined, async () => all);
  }, [skills, instructions]);
  const { value, error } = useLoaded(
    useCallback(
      async () => facts && procedures && searchAll(memory, query, procedures),
      [memory, query, facts, procedures],
    ),
  );
  if (error) return <p role="alert">{error}</p>;
  if (!value) {
    return (
      <p className="activity">
        <Spinner /> Searching…
      </p>
    );
  }
  if (Object.values(value).every(({ length }) => length === 0))
    return <p className="note nothing">Nothing was found.</p>;
  return (
    <>
      {value.facts.length > 0 && <h3>Facts</h3>}
      <Entries items={value.facts}>{(fact) => <FactEntry key={fact.id} fact={fact} />}</Entries>
      {value.procedures.length > 0 && <h3>Instructions and skills</h3>}
      <Entries items={value.procedures}>
        {(each) =>
          each.kind === "skill" ? (
            <SkillEntry key={each.id} skill={each} />
          ) : (
            <InstructionsEntry key={each.id} record={each} />
          )
        }
      </Entries>
      {value.excerpts.length > 0 && <h3>Documents</h3>}
      <Entries items={value.excerpts}>
        {({ id, document, piece: { text, lines } }) => (
          <li key={id}>
            <div className="entry-body">
              <p className="excerpt">{text}</p>
              <button
                type="button"
                className="link note"
                onClick={() => show({ id: document.id, lines })}
              >
                {document.name}, line {lines[0]}
              </button>
            </div>
          </li>
        )}
      </Entries>
      {value.episodes.length > 0 && <h3>Conversations</h3>}
      <Entries items={[...value.episodes.entries()]}>
        {([at, { conversation, seq, time, by, text }]) => (
          <li key={at}>
            <div className="entry-body">
              <p className="excerpt">
                <span className="note">{SPEAKERS[by]}:</span> {text}
              </p>
              <Origin time={time} source={{ at: { conversation: conversation.id, seq } }} />
            </div>
          </li>
        )}
      </Entries>
    </>
  );
}

async function searchAll(
  memory: Memory,
  query: string,
  procedures: Collection<SkillRecord | InstructionsRecord>,
) {
  return {
    facts: await memory.facts.found.search(query, { limit: 20, asTyped: true }),
    procedures: await procedures.search(query, { limit: 5, asTyped: true }),
    excerpts: await memory.documents.found.search(query, { limit: 5, asTyped: true }),
    episodes: await memory.episodes.search(query, { asTyped: true }),
  };
}
