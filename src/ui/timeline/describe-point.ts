import {
  Box,
  CircleAlert,
  Files,
  GitFork,
  GitMerge,
  type LucideIcon,
  MessageSquare,
  MessagesSquare,
  Sparkle,
  Undo2,
  Zap,
} from "lucide-react";
import type { Branch, Point } from "../../log/fork-tree";
import { describeCall } from "../chat/describe-call";
import { describeOrigin } from "../chat/file-chips";
import { plural } from "../format";
import type { Labeller } from "../labels";

const MAX_TITLE_LENGTH = 200;
const MARKDOWN_MARKS = /\*\*|`|^#+ /gm;

export const isHead = (point: Point): boolean => point === point.branch.points[0];

export const titleOf = ({ member, undone }: Branch, label: Labeller): string => {
  if (undone) return label("Undone by a rewind");
  if (member.title === undefined) return label("A deleted conversation");
  return member.title === "Untitled" ? label(member.title) : member.title;
};

export function describePoint(point: Point, label: Labeller): { icon: LucideIcon; title: string } {
  const { event, request, branch } = point;
  const line = (icon: LucideIcon, text: string) => ({
    icon,
    title: text.trim().slice(0, MAX_TITLE_LENGTH).replace(/\s+/g, " "),
  });
  if (isHead(point))
    return line(
      branch.undone ? Undo2 : branch.from ? GitFork : MessagesSquare,
      titleOf(branch, label),
    );
  if (request?.type === "tool_request") return describeCall(request, label);

  switch (event.type) {
    case "user_message":
      return line(MessageSquare, event.text || label("A message with files"));
    case "triggered":
      return line(Zap, event.trigger);
    case "turn_end": {
      const { status, text, error } = event.outcome;
      if (status === "done")
        return line(
          Sparkle,
          text
            .trim()
            .replace(/\n\s*\n.*/s, "")
            .replace(MARKDOWN_MARKS, "") || label("The turn ended"),
        );
      return line(CircleAlert, label(error?.message ?? "You stopped the turn"));
    }
    case "files_changed": {
      const [first, ...others] = event.changes;
      const what = first && others.length === 0 ? first.path : plural(event.changes.length, "file");
      const done = `${event.imported ? "Added" : "Changed"} ${first ? what : "git's data"}`;
      return line(event.merged ? GitMerge : Files, label(describeOrigin(event) ?? done));
    }
    default:
      return line(Box, label("Changed the sandbox"));
  }
}
