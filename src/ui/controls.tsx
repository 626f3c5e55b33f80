import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import {
  type ComponentProps,
  type CSSProperties,
  type ReactNode,
  useEffect,
  useId,
  useState,
} from "react";
import { Label, labelled, useLabel } from "./labels";
import { useOnce } from "./once";

export function Button({
  kind = "plain",
  icon: Icon,
  children,
  ...props
}: ComponentProps<"button"> & {
  kind?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}): ReactNode {
  const label = useLabel();
  const onClick = useOnce(props.onClick, typeof children === "string" ? children : Icon);
  return (
    <button
      type="button"
      part="button"
      {...props}
      aria-label={props["aria-label"] && label(props["aria-label"])}
      title={props.title && label(props.title)}
      onClick={onClick}
      className={`button ${kind} ${props.className ?? ""}`}
    >
      {Icon && <Icon />}
      {labelled(children)}
    </button>
  );
}

export function IconButton({
  label,
  icon: Icon,
  ...props
}: ComponentProps<"button"> & { label: string; icon: LucideIcon }): ReactNode {
  const text = useLabel()(label);
  const onClick = useOnce(props.onClick, label);
  return (
    <button
      type="button"
      aria-label={text}
      title={text}
      {...props}
      onClick={onClick}
      className={`icon-button ${props.className ?? ""}`}
    >
      <Icon />
    </button>
  );
}

/** It is not submitted again while the promise that `onSubmit` gave is pending. */
export function Form({
  onSubmit,
  ...props
}: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit(): unknown }): ReactNode {
  const submit = useOnce(onSubmit);
  return (
    <form
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    />
  );
}

export function CopyButton({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(setCopied, 1500, false) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      className="copy"
      label={copied ? "Copied" : "Copy"}
      icon={copied ? Check : Copy}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
    />
  );
}

export const Spinner = (): ReactNode => <LoaderCircle className="spinner" />;

/** Renders its content only while open, so that a long chat stays light. */
export function Disclosure({
  summary,
  className,
  part,
  openAtFirst = false,
  children,
}: {
  summary: ReactNode;
  className: string;
  part?: string;
  openAtFirst?: boolean;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(openAtFirst);
  return (
    <details
      open={open}
      className={className}
      part={part}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}

export function Checkbox({
  checked,
  hint,
  children,
  onChange,
}: {
  checked: boolean;
  hint: string;
  children: ReactNode;
  onChange(checked: boolean): void;
}): ReactNode {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ target }) => onChange(target.checked)}
      />
      <span>
        {labelled(children)}{" "}
        <span className="note">
          <Label>{hint}</Label>
        </span>
      </span>
    </label>
  );
}

type MenuAction = (() => void) | false | undefined;

/** A button that opens a few more. The browser closes it on Escape or a click elsewhere. */
export function Menu({
  label,
  icon,
  items,
  children,
}: {
  label: string;
  icon: LucideIcon;
  /** With these, the button shows them beside its icon. */
  children?: ReactNode;
  /** Those with no action are left out. As a list, names are the user's own, and may repeat. */
  items: Record<string, MenuAction> | [string, MenuAction][];
}): ReactNode {
  const entries = Array.isArray(items) ? items : Object.entries(items);
  const id = useId();
  const [place, setPlace] = useState<CSSProperties>();
  const opener: ComponentProps<"button"> & { icon: LucideIcon } = {
    icon,
    popoverTarget: id,
    onClick: ({ currentTarget }) => setPlace(placeBeside(currentTarget)),
  };
  return (
    <>
      {children ? (
        <Button kind="quiet" aria-label={label} {...opener}>
          {children}
        </Button>
      ) : (
        <IconButton label={label} {...opener} />
      )}
      <div id={id} popover="auto" className="menu" style={place}>
        {place &&
          [...entries.entries()].map(
            ([at, [name, action]]) =>
              action && (
                <button
                  key={at}
                  type="button"
                  onClick={({ currentTarget }) => {
                    // Hiding gives the focus back, so a dialog that opens can return it there.
                    currentTarget.parentElement?.hidePopover();
                    action();
                  }}
                >
                  {Array.isArray(items) ? name : <Label>{name}</Label>}
                </button>
              ),
          )}
      </div>
    </>
  );
}

/** For a popover. It opens towards the middle of the window, where there is room. */
export function placeBeside(button: Element): CSSProperties {
  const { top, bottom, left, right } = button.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  return {
    ...(top < clientHeight / 2 ? { top: bottom + 4 } : { bottom: clientHeight - top + 4 }),
    ...(left < clientWidth / 2 ? { left } : { right: clientWidth - right }),
  };
}

/** A name that is edited in place. Enter or leaving keeps what was typed, and Escape does not. */
export function InlineInput({
  label,
  value,
  placeholder,
  onDone,
}: {
  label: string;
  value: string;
  placeholder?: string;
  onDone(changed?: string): void;
}): ReactNode {
  const text = useLabel();
  return (
    <input
      ref={selectAll}
      className="inline-input"
      aria-label={text(label)}
      defaultValue={value}
      placeholder={placeholder && text(placeholder)}
      spellCheck={false}
      onBlur={({ target }) =>
        onDone([value, ""].includes(target.value.trim()) ? undefined : target.value.trim())
      }
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing || (event.key !== "Escape" && event.key !== "Enter"))
          return;
        event.preventDefault();
        if (event.key === "Escape") event.currentTarget.value = value;
        event.currentTarget.blur();
      }}
    />
  );
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}
