import { type ComponentProps, type ReactNode, useId } from "react";
import { Checkbox } from "../../ui/controls";

interface Props {
  label: string;
  hint?: ReactNode;
  children(control: {
    id: string;
    "aria-describedby": string;
    autoComplete: "off";
    spellCheck: false;
  }): ReactNode;
}

export function Field({ label, hint, children }: Props): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-hint`, autoComplete: "off", spellCheck: false })}
      <p id={`${id}-hint`} className="note">
        {hint}
      </p>
    </div>
  );
}

type TextProps = Omit<Props, "children"> &
  Omit<ComponentProps<"input">, "onChange" | "children"> & { onChange(text: string): void };

export function TextField({ label, hint, onChange, ...input }: TextProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(props) => <input {...props} {...input} onChange={({ target }) => onChange(target.value)} />}
    </Field>
  );
}

export function RememberKey({
  what = "key",
  ...props
}: {
  what?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}): ReactNode {
  return (
    <Checkbox {...props} hint="Otherwise it is forgotten when this tab closes.">
      {`Remember the ${what} on this device`}
    </Checkbox>
  );
}

export function NumberField({
  label,
  value,
  onChange,
  ...rest
}: {
  label: string;
  value?: number;
  required?: boolean;
  placeholder?: string;
  onChange(value?: number): void;
}): ReactNode {
  return (
    <Field label={label}>
      {(props) => (
        <input
          {...props}
          {...rest}
          type="number"
          min={1}
          value={value || ""}
          onChange={({ target }) => onChange(target.valueAsNumber || undefined)}
        />
      )}
    </Field>
  );
}
