// What a conversation gets from memory and from its project's own guides.
import type { BaseConversation } from "../../conversation/conversation";
import type { Extension, Turn } from "../../conversation/extension";
import { instructionsFor } from "./briefing";
import { BUILT_IN_SKILLS, SKILL_TOOLS, suitsBuiltInSkills } from "./built-in-skills";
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

  /** A project's skill outranks a stored one of the same name, and both outrank a built-in one. */
  async function skills(withBuiltIn: boolean): Promise<AvailableSkills> {
    const { skills: inWorkspace } = await guides.of(files.latest);
    const stored = journal.state.usesMemory ? await stores.skills.list() : [];
    const taken = new Set([...inWorkspace, ...stored].map(({ name }) => name));
    return {
      inWorkspace,
      stored: stored.filter(({ name }) => !inWorkspace.some((each) => each.name === name)),
      builtIn: withBuiltIn ? BUILT_IN_SKILLS.filter((name) => !taken.has(name)) : [],
    };
  }

  function canFollowBuiltIn({ setup, toolbox, tools, models, model }: Turn): boolean {
    const { state } = journal;
    const offer = {
      sandbox: setup.sandbox(state.sandbox),
      canInstall: Boolean(setup.packages?.npm),
      isSmall: models.isSmall(model()),
    };
    return (
      suitsBuiltInSkills(offer) &&
      SKILL_TOOLS.every((name) => tools().shown.some((tool) => tool.name === name)) &&
      toolbox.allows(
        useSkill(() => skills(true)),
        setup,
        state,
      )
    );
  }

  return {
    prompts: { consolidation },
    tools: ({ state: { usesMemory, instructions, role }, ...offer }) => [
      ...(usesMemory && !offer.isSmall
        ? [...factTools(stores, role), searchConversations(stores), propose(stores)]
        : []),
      ...(instructions.skills ? [useSkill(() => skills(suitsBuiltInSkills(offer)))] : []),
      ...(usesMemory && instructions.documents ? [searchDocuments(stores)] : []),
    ],
    instructions: async (turn) =>
      instructionsFor(
        turn,
        stores,
        await guides.of(files.latest),
        await skills(canFollowBuiltIn(turn)),
      ),
    async reminders(turn) {
      const offered = journal.state.usesMemory ? await factsToOffer(turn, stores) : [];
      const facts = offered.map(({ id, text, time }) => ({ id, text, time }));
      return facts.length > 0 ? [{ type: "recalled", facts }] : [];
    },
    runPostponed: (call) => rememberPostponed(stores, call),
  };
}
