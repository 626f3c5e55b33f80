import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";

export function Button({
  kind = "plain",
  icon: Icon,
  children,
  ...props
}: ComponentProps<"button"> & {
  kind?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}): ReactNode {
  return (
    <button type="button" {...props} className={`button ${kind} ${props.className ?? ""}`}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  icon: Icon,
  ...props
}: ComponentProps<"button"> & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...props}
      className={`icon-button ${props.className ?? ""}`}
    >
      <Icon />
    </button>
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
  children,
}: {
  summary: ReactNode;
  className: string;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className={className} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}
