import {
  AppWindow,
  BookOpen,
  Bot,
  Brain,
  Cpu,
  FileDiff,
  FilePen,
  FilePlus,
  FileSpreadsheet,
  FileText,
  FolderOpen,
  Globe,
  History,
  Lightbulb,
  ListChecks,
  type LucideIcon,
  Play,
  Plug,
  Search,
  Server,
  SquareTerminal,
} from "lucide-react";
import { type EventOf, isJsonObject } from "../../log/events";
import { english } from "../labels";

export interface CallDescription {
  icon: LucideIcon;
  title: string;
  /** The program that it runs, if it is that kind of call. */
  source?: { code: string; language: string };
}

/** What a call does, in one line. */
export function describeCall(
  { name, input }: EventOf<"tool_request">,
  label = english,
): CallDescription {
  const text = (field: string): string => {
    const value = isJsonObject(input) ? input[field] : undefined;
    return typeof value === "string" ? value : "";
  };
  switch (name) {
    case "run_js":
      return {
        icon: Play,
        title: text("purpose") || label("Run code"),
        source: text("code") ? { code: text("code"), language: "ts" } : undefined,
      };
    case "run_python": {
      const install = isJsonObject(input) && Array.isArray(input.install) ? input.install : [];
      // A call that installs does not run its code.
      if (install.length > 0)
        return {
          icon: SquareTerminal,
          title: label(`Install ${install.join(", ")}`),
          source: { code: `pip install ${install.join(" ")}`, language: "sh" },
        };
      return {
        icon: Play,
        title: text("purpose") || label("Run Python"),
        source: text("code") ? { code: text("code"), language: "py" } : undefined,
      };
    }
    case "shell":
      return {
        icon: SquareTerminal,
        title: text("command").trim().split("\n", 1)[0] || label("Run a command"),
        source: text("command") ? { code: text("command"), language: "sh" } : undefined,
      };
    case "apply_patch": {
      const paths = [...text("patch").matchAll(/^\*\*\* \w+ File: (.+)/gm)].map(([, path]) => path);
      return { icon: FileDiff, title: label(`Patch ${paths.join(", ")}`) };
    }
    case "start_job":
      return { icon: Server, title: label(`Start ${text("name")}: ${text("command")}`) };
    case "read_job":
      return { icon: Server, title: label(`Read the log of ${text("name")}`) };
    case "stop_job":
      return { icon: Server, title: label(`End ${text("name")}`) };
    case "read_file": {
      const page = isJsonObject(input) && Number(input.page) ? `, page ${Number(input.page)}` : "";
      return {
        icon: FileText,
        title: label(`Read ${text("path")}${page}`),
      };
    }
    case "write_file":
      return { icon: FilePlus, title: label(`Write ${text("path")}`) };
    case "edit_file":
      return { icon: FilePen, title: label(`Edit ${text("path")}`) };
    case "list_files":
      return { icon: FolderOpen, title: label(`List ${text("path") || "files"}`) };
    case "search_files":
      return { icon: Search, title: label(`Search for ${text("pattern")}`) };
    case "read_table":
      return { icon: FileSpreadsheet, title: label(`Look at ${text("path")}`) };
    case "query_table":
      return {
        icon: FileSpreadsheet,
        title: text("sql").trim().split("\n", 1)[0] || label("Query a table"),
        source: text("sql") ? { code: text("sql"), language: "sql" } : undefined,
      };
    case "preview":
      return { icon: AppWindow, title: label(`Try ${text("path")}`) };
    case "remember":
      return { icon: Brain, title: label(`Remember: ${text("text")}`) };
    case "forget":
      return { icon: Brain, title: label("Forget a fact") };
    case "recall":
      return { icon: Brain, title: label(`Recall ${text("query") || "the latest facts"}`) };
    case "search_conversations": {
      if (text("file"))
        return { icon: History, title: label(`Copy ${text("file")} from an earlier conversation`) };
      const title = text("query")
        ? `Search conversations for ${text("query")}`
        : "List conversations";
      return {
        icon: History,
        title: label(text("conversation") ? "Read an earlier conversation" : title),
      };
    }
    case "search_documents":
      return { icon: BookOpen, title: label(`Search documents for ${text("query")}`) };
    case "use_skill":
      return {
        icon: Lightbulb,
        title: label(text("name") ? `Use the skill ${text("name")}` : "List skills"),
      };
    case "propose":
      return {
        icon: Lightbulb,
        title: label(`Propose ${text("kind") === "skill" ? "a skill" : "new instructions"}`),
      };
    case "update_plan":
      return { icon: ListChecks, title: label("Update the plan") };
    case "delegate":
      return { icon: Bot, title: label(`Delegate: ${text("task").slice(0, 200)}`) };
    case "read_log":
      return { icon: History, title: label("Read the log") };
    case "read_agent":
      return { icon: Cpu, title: label("Read its own loop and prompt") };
    case "change_agent":
      return { icon: Cpu, title: label("Propose a change to itself") };
    case "find_tools":
      return { icon: Search, title: label(`Find tools for ${text("query")}`) };
    case "web_search":
      return { icon: Globe, title: label(`Search the web for ${text("query")}`) };
    case "read_page":
      return { icon: Globe, title: label(`Read ${text("url")}`) };
    case "fetch":
      return { icon: Globe, title: `${text("method") || "GET"} ${text("url")}` };
    default:
      return { icon: Plug, title: name || label("Unnamed tool") };
  }
}
