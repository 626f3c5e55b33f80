// What a conversation gets from memory and from its project's own guides.
import type { BaseConversation } from "../../conversation/conversation";
import type { Extension } from "../../conversation/extension";
import { instructionsFor } from "./briefing";
import consolidation from "./consolidation/prompt.md?raw";
import type { Memory } from "./memory";
import { factsToOffer } from "./recall";
import { factTools, rememberPostponed } from "./tools/facts";
import { propose } from "./tools/propose";
import { searchConversations } from "./tools/search-conversations";
import { searchDocuments } from "./tools/search-documents";
import { type AvailableSkills, useSkill } from "./tools/use-skill";
import { WorkspaceGuides } from "./workspace-guides";

export function memory({ journal, files }: BaseConversation, stores: Memory): Extension {
  const guides = new WorkspaceGuides();
  journal.onSaved.add(() => stores.episodes.changed(journal.id));

  /** A project's skill outranks a stored one of the same name. */
  async function skills(): Promise<AvailableSkills> {
    const { skills: inWorkspace } = await guides.of(files.latest);
    const stored = journal.state.usesMemory ? await stores.skills.list() : [];
    return {
      inWorkspace,
      stored: stored.filter(({ name }) => !inWorkspace.some((each) => each.name === name)),
    };
  }

  return {
    prompts: { consolidation },
    tools: ({ isSmall, state: { usesMemory, instructions, role } }) => [
      ...(usesMemory && !isSmall
        ? [...factTools(stores, role), searchConversations(stores), propose(stores)]
        : []),
      ...(instructions.skills ? [useSkill(skills)] : []),
      ...(usesMemory && instructions.documents ? [searchDocuments(stores)] : []),
    ],
    instructions: async (turn) =>
      instructionsFor(turn, stores, await guides.of(files.latest), await skills()),
    async reminders(turn) {
      const offered = journal.state.usesMemory ? await factsToOffer(turn, stores) : [];
      const facts = offered.map(({ id, text, time }) => ({ id, text, time }));
      return facts.length > 0 ? [{ type: "recalled", facts }] : [];
    },
    runPostponed: (call) => rememberPostponed(stores, call),
  };
}
