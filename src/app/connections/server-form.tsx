import { type ReactNode, useEffect, useRef, useState } from "react";
import * as z from "zod";
import { Button, Checkbox, Disclosure } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { problemOf } from "../../ui/problem";
import { useFormProblem } from "../../ui/use-form-problem";
import { TextField } from "../settings/field";
import { RETURN_PAGE } from "../sign-in/return-page";
import { type Draft, draftOf, type Server, saveServer } from "./servers";

const EMPTY: Draft = { name: "", url: "", token: "", clientId: "", remembered: false };

/** Not the token, nor the address, which may hold one. */
const STORED = { name: z.string(), clientId: z.string() };

export const draftNameOf = (standingAgent = "", server?: Server): string =>
  `server ${standingAgent}/${server?.name ?? ""}`;

interface Props {
  server?: Server;
  standingAgent?: string;
  /** A sign-in has just failed for want of one. */
  needsClientId?: boolean;
  onDone(saved?: Server): void;
}

export function ServerForm({ server, standingAgent, needsClientId, onDone }: Props): ReactNode {
  const [saved] = useState(server ? draftOf(server) : EMPTY);
  const { fields, change, discard } = useFormDraft<Draft & { typedToken?: string }>(
    draftNameOf(standingAgent, server),
    saved,
    STORED,
  );
  const { typedToken, ...draft } = fields;
  const [problem, setProblem] = useFormProblem(fields);
  const first = useRef<HTMLInputElement>(null);
  useEffect(() => first.current?.focus(), []);
  // A saved token does not follow the server to another address.
  const token = typedToken ?? (draft.url === saved.url ? saved.token : "");

  function finish(result?: Server): void {
    discard();
    onDone(result);
  }

  return (
    <form
      className="connection"
      onSubmit={(event) => {
        event.preventDefault();
        try {
          finish(saveServer({ ...draft, token }, server, standingAgent));
        } catch (error) {
          setProblem(problemOf(error));
        }
      }}
    >
      <TextField
        label="Name"
        hint="The names of its tools start with it."
        ref={needsClientId ? undefined : first}
        required
        value={draft.name}
        onChange={(text) => change({ name: text })}
      />
      <TextField
        label="Address"
        required
        inputMode="url"
        placeholder="https://example.com/mcp"
        value={draft.url}
        onChange={(text) => change({ url: text })}
      />
      <TextField
        label="Token"
        hint="It is sent only to the address above. Leave it empty to sign in, or if none is needed."
        type="password"
        value={token}
        onChange={(typedToken) => change({ typedToken })}
      />
      <Checkbox
        checked={draft.remembered}
        hint="Otherwise they, and any query in the address, are forgotten when this tab closes."
        onChange={(remembered) => change({ remembered })}
      >
        Remember the token and sign-in on this device
      </Checkbox>
      <Disclosure
        className="advanced"
        summary="Sign in with a client ID"
        openAtFirst={needsClientId || draft.clientId !== ""}
      >
        <TextField
          label="Client ID"
          hint="Only if signing in asks for one. Enter the ID of an application that you registered with the service, or the https address of a client metadata document."
          ref={needsClientId ? first : undefined}
          value={draft.clientId}
          onChange={(text) => change({ clientId: text })}
        />
        <TextField
          label="Redirect address"
          hint="The application or the document must list this address."
          readOnly
          value={RETURN_PAGE}
          onFocus={({ target }) => target.select()}
          onChange={() => {}}
        />
      </Disclosure>
      {problem && (
        <p role="alert" className="check-result bad">
          {problem}
        </p>
      )}
      <div className="connection-actions">
        <Button kind="primary" type="submit">
          Save and test
        </Button>
        <Button onClick={() => finish()}>Cancel</Button>
      </div>
    </form>
  );
}
