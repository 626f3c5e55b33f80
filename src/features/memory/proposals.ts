// The agent cannot change its skills, its instructions or the user's facts. It proposes, and the user decides.

import { Failure } from "../../base/failure";
import type { ProposalRecord, Source } from "../../storage/memory-records";
import type { Records } from "../../storage/records";
import type { Facts } from "./facts";
import type { Instructions } from "./instructions";
import { checkedText } from "./limits";
import { parseSkill } from "./parse-skill";
import type { Skills } from "./skills";

export interface Proposed {
  kind: "skill" | "instructions";
  text: string;
  reason: string;
}

const MAX_REASON_LENGTH = 500;

export class Proposals {
  constructor(
    private readonly records: Records,
    private readonly skills: Skills,
    private readonly instructions: Instructions,
    private readonly facts: Facts,
  ) {}

  list(): Promise<readonly ProposalRecord[]> {
    return this.records.list("proposal");
  }

  /** It takes the place of an earlier proposal for the same thing. */
  async add({ kind, text, reason }: Proposed, source: Source): Promise<ProposalRecord> {
    const skill = kind === "skill" ? (await parseSkill(text)).name : undefined;
    const proposal: ProposalRecord = {
      kind: "proposal",
      // A new id, so that the user cannot accept a text other than the one that they saw.
      id: this.records.newId(),
      time: this.records.now(),
      source,
      text: checkedText(kind, text),
      reason: reason.slice(0, MAX_REASON_LENGTH).toWellFormed(),
      ...(skill && { skill }),
    };
    const earlier = (await this.list()).filter((each) => !each.fact && each.skill === skill);
    await this.records.update(
      [],
      () => new Map([...earlier.map(({ id }) => [id, null] as const), [proposal.id, proposal]]),
    );
    return proposal;
  }

  /** What it would replace. */
  async currentText({ skill, fact }: ProposalRecord): Promise<string> {
    if (fact) return (await this.records.get("fact", fact.id))?.text ?? "";
    return skill ? ((await this.skills.named(skill))?.text ?? "") : this.instructions.get();
  }

  async accept(id: string): Promise<void> {
    const proposal = await this.records.get("proposal", id);
    if (!proposal)
      throw new Failure("not_found", "That proposal was settled or replaced meanwhile.");
    const { skill, fact, text, source } = proposal;
    if (fact && text === "") await this.facts.remove(fact.id);
    else if (fact) await this.facts.save(text, { replaces: fact.id, always: fact.always, source });
    else if (skill)
      await this.skills.save(text, { id: (await this.skills.named(skill))?.id, source });
    else await this.instructions.set(text, source);
    await this.records.remove(id);
  }
}
