import type { ReactNode } from "react";
import { isScripted } from "../../log/events";
import type { Span } from "../../log/trace";
import type { Prices } from "../../log/trace-prices";
import { totalsOf } from "../../log/trace-totals";
import type { Tracer } from "../../playground";
import { Fields } from "../chat/fields";
import { formatDuration } from "../format";
import { describeSpan, describeTotals, KINDS, STATUSES } from "./describe-span";
import { Facts } from "./facts";
import { Calls, RequestView } from "./request-view";

const ROLES = { subagent: "Subagent", verifier: "Verifier", trial: "Trial", attempt: "Attempt" };
const DECISIONS = {
  once: "Allowed once",
  turn: "Allowed for the turn",
  always: "Always allowed",
  allow: "Allowed",
  deny: "Denied",
  ask: "Left to the user",
};

interface Props {
  tracer: Tracer;
  span: Span;
  until: number;
  isRunning: boolean;
  prices: Prices;
}

export function SpanDetails({ tracer, span, until, isRunning, prices }: Props): ReactNode {
  const { first, last, model, start, end = until, status } = span;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="span-details" aria-label="Details" tabIndex={0}>
      <h3>{describeSpan(span).title}</h3>
      <Facts
        facts={[
          [
            first.type === "child_start" ? ROLES[first.role] : KINDS[span.kind],
            status === "open" && !isRunning ? "Interrupted" : STATUSES[status],
          ],
          ["Began", new Date(start).toLocaleTimeString()],
          ["Took", formatDuration(end - start)],
          [
            "Model",
            model && `${model.name}${isScripted(model) ? " (scripted)" : ` at ${model.host}`}`,
          ],
          ["Tool", first.type === "tool_request" && first.name],
          [
            "Decision",
            (last?.type === "review" || last?.type === "approval") && DECISIONS[last.decision],
          ],
          ["Exit code", last?.type === "check_result" && String(last.exitCode)],
          ...describeTotals(totalsOf(span, prices)),
        ]}
      />
      {span.undone && <p className="note">A rewind undid this. It still counts.</p>}
      {span.missing && span.end !== undefined && (
        <p className="note">Its own steps are not in this browser, as after an import.</p>
      )}
      {status === "unfinished" && (
        <p className="note">The log has no end for this, so it is drawn up to what came next.</p>
      )}
      {span.kind === "review" && span.usage && (
        <p className="note">
          A review does not log cache hits, or whether its tokens were estimated.
        </p>
      )}
      {partsOf(span).map(
        ([name, content]) =>
          content && (
            <div key={name} className="span-part">
              <h4 className="label">{name}</h4>
              <div className="verbatim">{content}</div>
            </div>
          ),
      )}
      {(model || span.kind === "review") && (
        <RequestView key={`${span.id} ${last?.seq}`} tracer={tracer} span={span} />
      )}
    </section>
  );
}

function partsOf({ first, last, error }: Span): [string, ReactNode][] {
  const reply = last?.type === "model_reply" || last?.type === "model_error" ? last : undefined;
  return [
    ["Error", error?.message],
    ["Input", first.type === "tool_request" && <Fields value={first.input} />],
    ["Output", (last?.type === "tool_result" || last?.type === "check_result") && last.output],
    ["Reason", last?.type === "review" && last.reason],
    ["Summary", last?.type === "compacted" && last.summary],
    ["Answer", (last?.type === "turn_end" || last?.type === "goal_end") && last.outcome.text],
    ["Reasoning", reply?.reasoning],
    ["Reply", reply?.text],
    [
      "Calls",
      last?.type === "model_reply" && last.toolCalls.length > 0 && <Calls calls={last.toolCalls} />,
    ],
  ];
}
