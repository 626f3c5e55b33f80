// The places in a chat where memory came in, or the context was compacted.

import { Brain, ChevronRight, CircleAlert, FoldVertical } from "lucide-react";
import { lazy, type ReactNode, use } from "react";
import type { EventOf } from "../../log/events";
import type { CallRecord } from "../../log/tool-calls";
import { Button, Disclosure } from "../controls";
import { Enhanced } from "../enhanced";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { OpenMemory } from "../memory/open-memory";
import { useRecords } from "../memory/use-records";
import { describeCall } from "./describe-call";

const Proposal = lazy(() => import("../memory/proposal"));

type Mark = EventOf<"instructions" | "memory_set" | "recalled" | "compacted" | "summary_error">;

export function MemoryMark({ event }: { event: Mark }): ReactNode {
  const label = useLabel();
  const memory = use(OpenMemory);
  switch (event.type) {
    case "instructions":
      return <Warning>{event.problems?.map((each) => label(each)).join("\n")}</Warning>;
    case "summary_error":
      return (
        <Warning>
          <Label>The summary failed, so the context is as it was.</Label>{" "}
          <Label>{event.error.message}</Label>
        </Warning>
      );
    case "memory_set":
      return (
        <p className="retried">
          <Brain />
          <Label>{describeSwitch(event)}</Label>
        </p>
      );
    case "recalled":
      return (
        <Aside icon={<Brain />} title={label(`Recalled ${plural(event.facts.length, "fact")}`)}>
          <ul>
            {event.facts.map(({ id, text }) => (
              <li key={id}>{text}</li>
            ))}
          </ul>
          {memory?.open && (
            <Button kind="quiet" onClick={() => memory.open?.("Facts")}>
              Edit facts
            </Button>
          )}
        </Aside>
      );
    case "compacted":
      return (
        <Aside icon={<FoldVertical />} title={label("Compacted the context")}>
          <p>
            <Label>
              The model now sees this in place of the earlier steps. Nothing was erased.
            </Label>
          </p>
          <p className="verbatim">{event.summary}</p>
        </Aside>
      );
  }
}

function describeSwitch({ on, withdrawn }: EventOf<"memory_set">): string {
  if (on) return "Memory is on from here.";
  return withdrawn
    ? "Memory is off for sharing. The model no longer sees what memory gave it earlier."
    : "Memory is off. This conversation does not read it or add to it, and other conversations cannot search it.";
}

export const WRITES_MEMORY = ["remember", "forget", "propose"];

/** What a call in a child's log did to memory, for its parent's chat. */
export function ChildMemoryCall({
  conversation,
  call: { request, result },
  by,
}: {
  conversation: string;
  call: CallRecord;
  by: string;
}): ReactNode {
  const label = useLabel();
  return (
    <>
      <Aside icon={<Brain />} title={`${label(by)} · ${describeCall(request, label).title}`}>
        <p className="verbatim">{result?.output}</p>
      </Aside>
      <ProposedBy conversation={conversation} request={request.seq} />
    </>
  );
}

/** For as long as what a call proposed is undecided. */
export function ProposedBy({
  conversation,
  request,
}: {
  conversation: string;
  request: number;
}): ReactNode {
  const memory = use(OpenMemory)?.memory;
  const proposal = useRecords(memory, "proposal")?.find(
    ({ source: { at } }) => at?.conversation === conversation && at.seq === request,
  );
  if (!memory || !proposal) return null;
  return (
    <Enhanced plain={null}>
      <Proposal memory={memory} proposal={proposal} />
    </Enhanced>
  );
}

function Aside({
  icon,
  title,
  children,
}: {
  icon: ReactNode;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Disclosure
      className="step reasoning"
      summary={
        <>
          {icon}
          <span className="step-title">{title}</span>
          <ChevronRight className="chevron" />
        </>
      }
    >
      <div className="prose">{children}</div>
    </Disclosure>
  );
}

function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="retried verbatim">
      <CircleAlert />
      {children}
    </p>
  );
}
