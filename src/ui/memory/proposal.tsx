import { diffLines } from "diff";
import { type ReactNode, useState } from "react";
import type { Memory } from "../../playground";
import type { ProposalRecord } from "../../storage/memory-records";
import type { RecordOf } from "../../storage/records";
import { Button } from "../controls";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";
import { useRecords } from "./use-records";

const MAX_DIFF_MS = 50;

/** All of the text is shown, since all of it would be obeyed. */
export default function Proposal({
  memory,
  proposal,
  children,
}: {
  memory: Memory;
  proposal: ProposalRecord;
  children?: ReactNode;
}): ReactNode {
  const label = useLabel();
  const { id, skill, fact, reason } = proposal;
  const current = useRecords(memory, fact ? "fact" : skill ? "skill" : "instructions");
  const [problem, setProblem] = useState<string>();
  const report = (error: unknown): void => setProblem(problemOf(error));
  if (!current) return null;
  const { title, before, after } = describe(proposal, current);
  return (
    <section className="proposal" aria-label={label(title)}>
      <strong>{label(title)}</strong>
      {reason && <p className="verbatim">{reason}</p>}
      {children}
      <Changes pairs={[[before, after]]} />
      {problem && (
        <p role="alert">
          <Label>{problem}</Label>
        </p>
      )}
      <div className="actions">
        <Button onClick={() => memory.remove(id).catch(report)}>Reject</Button>
        <Button kind="primary" onClick={() => memory.proposals.accept(id).catch(report)}>
          Accept
        </Button>
      </div>
    </section>
  );
}

export const factLine = (text: string, always?: boolean): string =>
  always ? `${text} (pinned)` : text;

/** `current` are the entries of the kind that it would change. */
function describe(
  { skill, fact, text }: ProposalRecord,
  current: readonly RecordOf<"fact" | "skill" | "instructions">[],
): { title: string; before: string; after: string } {
  if (fact) {
    const old = current.find(({ id }) => id === fact.id);
    const before = old?.kind === "fact" ? factLine(old.text, old.always) : "";
    const pinning = fact.always ? "Pin this fact, for every conversation?" : "Unpin this fact?";
    const title = !text ? "Forget this fact?" : text === old?.text ? pinning : "Change this fact?";
    return { title, before, after: factLine(text, fact.always) };
  }
  const before = current.find((each) => each.kind !== "skill" || each.name === skill)?.text ?? "";
  const title = skill
    ? `${before ? "A change to the skill" : "A new skill,"} ${skill}`
    : "A change to the standing instructions";
  return { title, before, after: text };
}

export function Changes({ pairs }: { pairs: [before: string, after: string][] }): ReactNode {
  const ended = (text: string): string => text && `${text.trimEnd()}\n`;
  const lines = pairs.flatMap((pair) => {
    const [before, after] = [ended(pair[0]), ended(pair[1])];
    const parts = diffLines(before, after, { timeout: MAX_DIFF_MS }) ?? [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ];
    return parts.map(({ value, added, removed }) => ({
      kind: added ? "added" : removed ? "removed" : undefined,
      text: value.replace(/^(?=.)/gms, added ? "+ " : removed ? "− " : "  "),
    }));
  });
  return (
    <div className="diff wrapped">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre className="code" tabIndex={0}>
        <code>
          {[...lines.entries()].map(([at, { kind, text }]) => (
            <span key={at} className={kind}>
              {text}
            </span>
          ))}
        </code>
      </pre>
    </div>
  );
}
