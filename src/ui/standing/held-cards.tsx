import { CircleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Decision } from "../../log/events";
import type { Held, HeldCalls, OpenConversation } from "../../playground";
import { Approval } from "../chat/approval";
import { Button } from "../controls";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";
import { useDate } from "../use-date";
import { describeIdentity } from "./marks";

interface Props {
  inbox: HeldCalls;
  held: readonly Held[];
  offersAlways: boolean;
  /** Left out in the conversation itself. */
  onShow?(conversation: OpenConversation): void;
}

export function HeldCards({ inbox, held, offersAlways, onShow }: Props): ReactNode {
  const label = useLabel();
  const formatDate = useDate();
  const [problem, setProblem] = useState<string>();
  const [answered, setAnswered] = useState<readonly string[]>([]);

  function decide(id: string, decision: Decision): void {
    setProblem(undefined);
    setAnswered((ids) => [...ids, id]);
    inbox
      .decide(id, decision)
      .catch((error: unknown) => setProblem(problemOf(error)))
      .finally(() => setAnswered((ids) => ids.filter((each) => each !== id)));
  }

  return (
    <>
      {problem && (
        <div className="notice failed" part="notice" role="alert">
          <CircleAlert />
          <p>
            <Label>{problem}</Label>
          </p>
        </div>
      )}
      {held.map(({ id, root, subagent, trigger, call }, at) => (
        <Approval
          key={id}
          call={call}
          name={`${label(onShow ? "Held call" : "Approval")}${held.length > 1 ? ` ${at + 1}` : ""}`}
          asker={[
            describeIdentity(root.scope.setup.identity, label),
            subagent,
            trigger,
            formatDate(call.request.time),
          ]
            .filter(Boolean)
            .join(" · ")}
          offersAlways={offersAlways}
          offersTurn
          onDecide={(decision) => answered.includes(id) || decide(id, decision)}
        >
          {onShow && (
            <Button kind="quiet" onClick={() => onShow(root as OpenConversation)}>
              Show the conversation
            </Button>
          )}
        </Approval>
      ))}
    </>
  );
}
