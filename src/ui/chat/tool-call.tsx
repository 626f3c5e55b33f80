import {
  ChevronRight,
  CircleAlert,
  CircleHelp,
  CirclePause,
  GitFork,
  ShieldCheck,
  ShieldX,
  Undo2,
} from "lucide-react";
import { Fragment, lazy, type ReactNode, use } from "react";
import type { CutOff, Decision, Hash } from "../../log/events";
import { savedOutputPath } from "../../log/saved-output";
import { type CallRecord, cutOffOf } from "../../log/tool-calls";
import type { OpenConversation } from "../../playground";
import { CodeBlock } from "../code";
import { Button, Disclosure, Spinner } from "../controls";
import { download } from "../download";
import { Enhanced } from "../enhanced";
import { formatDuration, plural } from "../format";
import { ChildRow } from "../goals/children";
import { Label, useLabel } from "../labels";
import { Tried } from "../processors/tried";
import { plainName } from "../sharing/names";
import { describeIdentity } from "../standing/marks";
import { useConversation } from "../use-conversation";
import { describeCall } from "./describe-call";
import { Fields } from "./fields";
import { StepFiles } from "./file-cards";
import { History } from "./history-actions";
import { ProposedBy, WRITES_MEMORY } from "./memory-marks";
import { ShowResult } from "./show-result";
import { Sources } from "./sources";

const Diffs = lazy(() => import("./diffs"));
const DrawnImage = lazy(() => import("./drawn-image"));

const MAX_HOST_CALLS_SHOWN = 100;

/** A short last line with a count in it, such as "Fetched 3 of 70 packages", or Python's start. */
const PROGRESS =
  /(?<=^|\n)(\w[\w ]{0,14} \d+[\w ]{0,20}(?=\n$)|(Loading|Starting) Python.{0,30}(?=\.\n$))/;

/** Any other was printed by the code. */
const OWN_PROGRESS = /^(Loading|Starting) Python|^Fetched \d.* packages?$/;
const DECISIONS: Record<Decision, string> = {
  once: "allowed once",
  turn: "allowed for the turn",
  always: "always allowed",
  deny: "denied",
};

const CUT_OFFS: Record<CutOff, string> = {
  stopped: "stopped",
  interrupted: "interrupted",
  unknown: "outcome unknown",
};

const REVIEWS = { allow: "allowed by review", deny: "denied by review", ask: undefined };

interface Props {
  conversation: OpenConversation;
  call: CallRecord;
  before?: Hash;
  /** False once the turn is over or interrupted. */
  active: boolean;
}

export function ToolCall(props: Props): ReactNode {
  const { request, reviewStart, review, approval, start, result, hostCalls } = props.call;
  const label = useLabel();
  const { icon: Icon, title } = describeCall(request, label);
  const showResult = use(ShowResult);
  const denied = (approval ?? review)?.decision === "deny";
  const isInReview = reviewStart && !review && !result && props.active;
  const cutOff = result && cutOffOf(result);
  const hasFailed = result?.failed && !cutOff;
  const Mark = hasFailed
    ? CircleAlert
    : cutOff === "unknown"
      ? CircleHelp
      : cutOff
        ? CirclePause
        : Icon;
  const progress = useConversation(start && !result ? props.conversation : undefined, ({ live }) =>
    live.current.start === start?.seq
      ? PROGRESS.exec(live.current.output.slice(-80))?.[0]
      : undefined,
  );
  const reviewed = review && REVIEWS[review.decision];
  const facts = [
    progress && OWN_PROGRESS.test(progress) ? label(progress) : progress,
    request.processor && label(`by ${request.processor}`),
    start?.identity?.standingAgent && describeIdentity(start.identity, label),
    result?.failed &&
      !denied &&
      label(!start ? "did not run" : cutOff ? CUT_OFFS[cutOff] : "failed"),
    // By its exact key, or "review" would be taken for a name.
    reviewed && label(reviewed, reviewed),
    approval?.by
      ? label(`${DECISIONS[approval.decision]} by ${plainName(approval.by)}`)
      : approval && label(DECISIONS[approval.decision]),
    hostCalls.length > 0 && label(plural(hostCalls.length, "host call")),
    start?.sandbox && label(props.conversation.sandboxLabel(start.sandbox)),
    start && result && label(formatDuration(result.time - start.time)),
    !result && !props.active && label("interrupted"),
    !start && !result && props.active && label(isInReview ? "in review" : "waiting"),
  ];
  const running = (start && !result && props.active) || isInReview;
  const figures = start?.sandbox ? result?.pictures : undefined;
  // A figure that is drawn again may change no file.
  const snapshot = result?.snapshot ?? props.before;

  return (
    <>
      <Disclosure
        className={hasFailed || cutOff === "unknown" ? "step call failed" : "step call"}
        part="tool-call"
        summary={
          <>
            {running ? <Spinner /> : <Mark />}
            <span className="step-title">{label(`tool:${request.name}`, title)}</span>
            <span className="step-facts">{facts.filter(Boolean).join(" · ")}</span>
            <ChevronRight className="chevron" />
          </>
        }
      >
        <Details {...props} />
      </Disclosure>
      {props.call.child && (
        <ChildRow parent={props.conversation} start={props.call.child} tried={props.call.tried} />
      )}
      {!request.parent && <Reviews call={props.call} />}
      {!request.parent && <Sources call={props.call} />}
      {!request.parent &&
        [...hostCalls.slice(-MAX_HOST_CALLS_SHOWN), props.call].map(
          (call) =>
            call.result?.failed === false && (
              <Fragment key={call.request.seq}>{showResult(call)}</Fragment>
            ),
        )}
      {snapshot && (result?.changes || figures) && (
        <StepFiles
          files={props.conversation.files}
          snapshot={snapshot}
          changes={result?.changes ?? []}
          figures={figures}
        />
      )}
      {WRITES_MEMORY.includes(request.name) && (
        <ProposedBy conversation={props.conversation.id} request={request.seq} />
      )}
    </>
  );
}

/** Why a review decided as it did. Of the calls that code made, only the denied are listed here. */
function Reviews({ call }: { call: CallRecord }): ReactNode {
  const denied = call.hostCalls.filter(({ review }) => review?.decision === "deny");
  return [call, ...denied].map(
    ({ request, review }) =>
      review &&
      review.decision !== "ask" && (
        <p key={request.seq} className="retried">
          {review.decision === "allow" ? <ShieldCheck /> : <ShieldX />}
          {request.parent && `${request.name}: `}
          {review.reason}
        </p>
      ),
  );
}

function Details({ conversation, call, before, active }: Props): ReactNode {
  const { request, review, start, result, hostCalls } = call;
  const { source } = describeCall(request);
  const history = use(History);
  const soFar = useConversation(conversation, ({ live }) =>
    live.current.start === start?.seq ? live.current.output : "",
  );
  const { fullOutput, drawn, pictures, snapshot } = result ?? {};
  // A file tool's diff says all that its input and output would.
  const onlyDiff = snapshot && !source && !call.child;

  return (
    <div className="step-body">
      {source && (
        <Part title={source.language === "sh" ? "Command" : "Code"}>
          <CodeBlock {...source} numbered />
        </Part>
      )}
      {call.tried && <Tried event={call.tried} />}
      {!source && !onlyDiff && !call.tried && (
        <Part title="Input">
          <div className="inset">
            <Fields value={request.input} />
          </div>
        </Part>
      )}
      {review && (
        <Part title="Review">
          <p className="verbatim">{review.reason}</p>
        </Part>
      )}
      {hostCalls.length > 0 && (
        <Part
          title={
            hostCalls.length > MAX_HOST_CALLS_SHOWN
              ? `The last ${MAX_HOST_CALLS_SHOWN} host calls`
              : "Host calls"
          }
        >
          {hostCalls.slice(-MAX_HOST_CALLS_SHOWN).map((hostCall) => (
            <ToolCall
              key={hostCall.request.seq}
              conversation={conversation}
              call={hostCall}
              active={active}
            />
          ))}
        </Part>
      )}
      {!onlyDiff && (result || soFar) && (
        <Part title="Output">
          <CodeBlock code={result?.output ?? soFar ?? ""} />
          {fullOutput && (
            <Button
              kind="quiet"
              onClick={async () =>
                download(
                  savedOutputPath(request.seq),
                  await conversation.journal.readObject(fullOutput),
                )
              }
            >
              Download the whole output
            </Button>
          )}
        </Part>
      )}
      {drawn && (
        <Part title="What the model saw">
          <Enhanced plain={null}>
            <DrawnImage
              name={pictures?.[0] ?? ""}
              hash={drawn}
              read={conversation.journal.readObject}
            />
          </Enhanced>
        </Part>
      )}
      {snapshot && (
        <Part title="Changes">
          <Enhanced plain={null}>
            <Diffs files={conversation.files} before={before} after={snapshot} />
          </Enhanced>
        </Part>
      )}
      {history && result && !request.parent && (
        <div className="actions">
          <Button kind="quiet" icon={GitFork} onClick={() => history.fork(result.seq)}>
            Fork from here
          </Button>
          <Button kind="quiet" icon={Undo2} onClick={() => history.rewind(result.seq)}>
            Rewind to here
          </Button>
        </div>
      )}
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="step-part">
      <div className="label">
        <Label>{title}</Label>
      </div>
      {children}
    </div>
  );
}
