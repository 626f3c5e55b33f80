import {
  Bot,
  Hand,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  ShieldCheck,
  Shrink,
  Sparkles,
  Target,
} from "lucide-react";
import type { Span } from "../../log/trace";
import type { Totals } from "../../log/trace-totals";
import { describeCall } from "../chat/describe-call";
import { formatDollars, plural } from "../format";

const MAX_TITLE_LENGTH = 120;

export const KINDS: Record<Span["kind"], string> = {
  goal: "Goal",
  turn: "Turn",
  model: "Model call",
  summary: "Summary",
  tool: "Tool call",
  host: "Host call from code",
  review: "Review",
  approval: "Approval",
  check: "Check",
  child: "Child",
};

export const STATUSES: Record<Span["status"], string> = {
  open: "Running",
  done: "Done",
  failed: "Failed",
  stopped: "Stopped",
  limit: "Reached a limit",
  blocked: "Blocked",
  paused: "Paused",
  denied: "Denied",
  unfinished: "Unfinished",
  interrupted: "Interrupted",
  unknown: "Outcome unknown",
};

const ICONS: Partial<Record<Span["kind"], LucideIcon>> = {
  goal: Target,
  turn: MessageSquare,
  model: Sparkles,
  summary: Shrink,
  review: ShieldCheck,
  approval: Hand,
  check: ListChecks,
};

export function describeSpan({ first, kind, name, attempt = 1 }: Span): {
  icon: LucideIcon;
  title: string;
} {
  const { icon, title } =
    first.type === "tool_request"
      ? describeCall(first)
      : { icon: ICONS[kind] ?? Bot, title: attempt > 1 ? `${name}, try ${attempt}` : name };
  const line = title.trim().slice(0, MAX_TITLE_LENGTH).toWellFormed();
  return { icon, title: line || "(No text.)" };
}

const count = (tokens: number): string => tokens.toLocaleString("en");

/** Names and values. What is not known is said, and is never a zero. */
export function describeTotals(totals: Totals): [string, string][] {
  const { calls, uncounted, tokens, estimated, scripted, cost, unpriced, unnamed } = totals;
  if (!tokens) return uncounted > 0 ? [["Tokens", "Not reported"]] : [];
  const about = estimated ? "≈ " : "";
  const listed = (...parts: (string | false)[]): string => parts.filter(Boolean).join("; ");
  return [
    [
      "Tokens",
      listed(
        `${about}${count(tokens.input)} in, ${count(tokens.output)} out`,
        estimated && "estimated where the server gave no count",
        uncounted > 0 && `none reported for ${uncounted} of ${plural(calls, "call")}`,
      ),
    ],
    [
      "Cache hits",
      tokens.cached > 0
        ? `${count(tokens.cached)} (${Math.round((100 * tokens.cached) / tokens.input)}% of input)`
        : "None reported",
    ],
    ...(tokens.written > 0 ? [["Cache writes", count(tokens.written)] as [string, string]] : []),
    [
      "Cost",
      listed(
        cost !== undefined &&
          `${unpriced.length + unnamed > 0 ? "At least " : about}${formatDollars(cost)}`,
        unpriced.length > 0 && `No price for ${unpriced.join(", ")}`,
        unnamed > 0 && "Some tokens are of an unknown model",
        scripted && "None for a scripted model",
      ),
    ],
  ];
}
