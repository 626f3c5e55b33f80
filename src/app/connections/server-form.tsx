import { type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../../base/failure";
import { Button, Checkbox } from "../../ui/controls";
import { TextField } from "../settings/field";
import { type Draft, draftOf, type Server, saveServer } from "./servers";

const EMPTY: Draft = { name: "", url: "", token: "", remembered: false };

interface Props {
  server?: Server;
  standingAgent?: string;
  onDone(saved?: Server): void;
}

export function ServerForm({ server, standingAgent, onDone }: Props): ReactNode {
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
        ref={first}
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
