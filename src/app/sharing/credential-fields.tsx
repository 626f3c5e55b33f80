import type { ReactNode } from "react";
import { Field, TextField } from "../settings/field";
import type { Credentials } from "./logins";

const MAX_CREDS_BYTES = 20_000;

export const NO_CREDENTIALS: Credentials = { signIn: "password", user: "", secret: "" };

interface Props {
  value: Credentials;
  onChange(change: Partial<Credentials>): void;
}

export function CredentialFields({ value: { signIn, user, secret }, onChange }: Props): ReactNode {
  return (
    <>
      <Field label="Sign in with">
        {(props) => (
          <select
            {...props}
            value={signIn}
            onChange={({ target }) =>
              onChange({ signIn: target.value as Credentials["signIn"], secret: "" })
            }
          >
            <option value="password">A user and a password</option>
            <option value="token">A token</option>
            <option value="creds">A .creds file</option>
          </select>
        )}
      </Field>
      {signIn === "password" && (
        <TextField label="User" required value={user} onChange={(user) => onChange({ user })} />
      )}
      {signIn === "creds" ? (
        <Field label="Credentials file" hint={secret && "A file has been read."}>
          {(props) => (
            <input
              {...props}
              type="file"
              required={secret === ""}
              onChange={async ({ target }) =>
                onChange({
                  secret: (await target.files?.[0]?.slice(0, MAX_CREDS_BYTES).text()) ?? "",
                })
              }
            />
          )}
        </Field>
      ) : (
        <TextField
          label={signIn === "token" ? "Token" : "Password"}
          type="password"
          required
          value={secret}
          onChange={(secret) => onChange({ secret })}
        />
      )}
    </>
  );
}
