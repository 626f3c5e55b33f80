import { type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../../base/failure";
import { Button, Checkbox, Disclosure } from "../../ui/controls";
import { TextField } from "../settings/field";
import { RETURN_PAGE } from "../sign-in/return-page";
import { type Draft, draftOf, type Server, saveServer } from "./servers";

const EMPTY: Draft = { name: "", url: "", token: "", clientId: "", remembered: false };

interface Props {
  server?: Server;
  standingAgent?: string;
  /** A sign-in has just failed for want of one. */
  needsClientId?: boolean;
  onDone(saved?: Server): void;
}

export function ServerForm({ server, standingAgent, needsClientId, onDone }: Props): ReactNode {
  const [saved] = useState(server ? draftOf(server) : EMPTY);
  const [draft, setDraft] = useState(saved);
  const [typedToken, setTypedToken] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const first = useRef<HTMLInputElement>(null);
  useEffect(() => first.current?.focus(), []);
  // A saved token does not follow the server to another address.
  const token = typedToken ?? (draft.url === saved.url ? saved.token : "");

  return (
    <form
      className="connection"
      onSubmit={(event) => {
        event.preventDefault();
        try {
          onDone(saveServer({ ...draft, token }, server, standingAgent));
        } catch (error) {
          setProblem(messageOf(error));
        }
      }}
    >
      <TextField
        label="Name"
        hint="The names of its tools start with it."
        ref={needsClientId ? undefined : first}
        required
        value={draft.name}
        onChange={(text) => setDraft({ ...draft, name: text })}
      />
      <TextField
        label="Address"
        required
        inputMode="url"
        placeholder="https://example.com/mcp"
        value={draft.url}
        onChange={(text) => setDraft({ ...draft, url: text })}
      />
      <TextField
        label="Token"
        hint="It is sent only to the address above. Leave it empty to sign in, or if none is needed."
        type="password"
        value={token}
        onChange={setTypedToken}
      />
      <Checkbox
        checked={draft.remembered}
        hint="Otherwise they, and any query in the address, are forgotten when this tab closes."
        onChange={(remembered) => setDraft({ ...draft, remembered })}
      >
        Remember the token and sign-in on this device
      </Checkbox>
      <Disclosure
        className="advanced"
        summary="Sign in with a client ID"
        openAtFirst={needsClientId || saved.clientId !== ""}
      >
        <TextField
          label="Client ID"
          hint="Only if signing in asks for one. Enter the ID of an application that you registered with the service, or the https address of a client metadata document."
          ref={needsClientId ? first : undefined}
          value={draft.clientId}
          onChange={(text) => setDraft({ ...draft, clientId: text })}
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
        <Button onClick={() => onDone()}>Cancel</Button>
      </div>
    </form>
  );
}
