import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Message } from "../../agent/context";
import type { ToolCall } from "../../log/events";
import type { Span } from "../../log/trace";
import type { Prompt } from "../../models/model";
import type { Tracer } from "../../playground";
import { requestOf } from "../../playground";
import { Fields } from "../chat/fields";
import { Button, CopyButton, Disclosure, IconButton, Spinner } from "../controls";
import { download } from "../download";
import { plural } from "../format";
import { useLoaded } from "../use-loaded";

const MESSAGES_AT_FIRST = 30;
const MAX_RAW_LENGTH = 200_000;
const EXCERPT_LENGTH = 120;
const ROLES = { user: "User", assistant: "Model", tool: "Result" };

/** It loads once, so it needs a new key for another span. */
export function RequestView({ tracer, span }: { tracer: Tracer; span: Span }): ReactNode {
  const [load] = useState(() => () => requestOf(tracer, span));
  const { value, error } = useLoaded(load);
  const [isRaw, setRaw] = useState(false);
  const made = value && "body" in value ? value : undefined;
  const problem =
    value && "problem" in value
      ? value.problem
      : error && `This request cannot be rebuilt. ${error}`;
  return (
    <section className="span-part" aria-label="Request">
      <div className="request-head">
        <h4 className="label spacer">Request</h4>
        {made && (
          <>
            <div className="tabs">
              <button type="button" aria-pressed={!isRaw} onClick={() => setRaw(false)}>
                Readable
              </button>
              <button type="button" aria-pressed={isRaw} onClick={() => setRaw(true)}>
                JSON
              </button>
            </div>
            <CopyButton text={made.body} />
            <IconButton
              label="Download the request"
              icon={Download}
              onClick={() => download("request.json", new TextEncoder().encode(made.body))}
            />
          </>
        )}
      </div>
      {problem ? <p>{problem}</p> : !made && <Spinner />}
      {made?.caveats.map((caveat) => (
        <p key={caveat}>{caveat}</p>
      ))}
      {made && made.omitted.length > 0 && (
        <p className="note">Sent without {made.omitted.join(" or ")}, which the server refused.</p>
      )}
      {made && (isRaw ? <Raw body={made.body} /> : <Readable {...made.prompt} />)}
    </section>
  );
}

function Raw({ body }: { body: string }): ReactNode {
  return (
    <>
      {body.length > MAX_RAW_LENGTH && (
        <p className="note">This is its beginning. Copy or download it for the whole.</p>
      )}
      <pre className="verbatim">
        <code>{body.slice(0, MAX_RAW_LENGTH)}</code>
      </pre>
    </>
  );
}

function Readable({ system, tools, messages }: Prompt): ReactNode {
  const [from, setFrom] = useState(Math.max(0, messages.length - MESSAGES_AT_FIRST));
  return (
    <div className="request-parts">
      <Part name="System" excerpt={system}>
        <p className="verbatim">{system}</p>
      </Part>
      {tools.length > 0 && (
        <Part
          name={plural(tools.length, "tool")}
          excerpt={tools.map(({ name }) => name).join(", ")}
        >
          {tools.map(({ name, description, parameters }) => (
            <Part key={name} name={name} excerpt={description}>
              <p className="verbatim">{description}</p>
              <Fields value={parameters} />
            </Part>
          ))}
        </Part>
      )}
      {from > 0 && (
        <Button kind="quiet" onClick={() => setFrom(0)}>
          {`Show ${plural(from, "earlier message")}`}
        </Button>
      )}
      {[...messages.entries()].slice(from).map(([at, message]) => (
        <Part
          key={at}
          name={ROLES[message.role]}
          excerpt={excerptOf(message)}
          open={at === messages.length - 1}
        >
          {message.text && <p className="verbatim">{message.text}</p>}
          {message.role === "assistant" && <Calls calls={message.toolCalls} />}
          {message.role === "user" &&
            [...(message.imageUrls ?? []).entries()].map(([index, url]) => (
              <img key={index} src={url} alt={`Attachment ${index + 1}`} />
            ))}
        </Part>
      ))}
    </div>
  );
}

const excerptOf = (message: Message): string =>
  message.text ||
  (message.role === "assistant" ? message.toolCalls.map(({ name }) => name).join(", ") : "");

function Part(props: {
  name: string;
  excerpt: string;
  open?: boolean;
  children: ReactNode;
}): ReactNode {
  const summary = (
    <>
      <strong>{props.name}</strong>{" "}
      <span className="note">{props.excerpt.slice(0, EXCERPT_LENGTH)}</span>
    </>
  );
  return (
    <Disclosure className="request-part" summary={summary} openAtFirst={props.open}>
      <div>{props.children}</div>
    </Disclosure>
  );
}

export function Calls({ calls }: { calls: ToolCall[] }): ReactNode {
  return calls.map(({ callId, name, input }) => <Fields key={callId} value={{ [name]: input }} />);
}
