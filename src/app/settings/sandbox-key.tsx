import type { ReactNode } from "react";
import type { SandboxProvider } from "../../sandbox/sandbox";
import { RememberKey, TextField } from "./field";
import type { Key } from "./settings";

interface Props {
  about: NonNullable<SandboxProvider["key"]>;
  current: Key;
  onChange(key: Key): void;
}

export default function SandboxKey({ about, current, onChange }: Props): ReactNode {
  return (
    <>
      <TextField
        label={about.label}
        hint={about.hint}
        type="password"
        placeholder={about.required ? undefined : "Optional"}
        value={current.value}
        onChange={(value) => onChange({ ...current, value: value.trim() })}
      />
      {current.value !== "" && (
        <RememberKey
          checked={current.remembered}
          onChange={(remembered) => onChange({ ...current, remembered })}
        />
      )}
    </>
  );
}
