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

export interface CallDescription {
  icon: LucideIcon;
  title: string;
  /** The program that it runs, if it is that kind of call. */
  source?: { code: string; language: string };
}

/** What a call does, in one line. */
export function describeCall({ name, input }: EventOf<"tool_request">): CallDescription {
  const text = (field: string): string => {
    const value = isJsonObject(input) ? input[field] : undefined;
    return typeof value === "string" ? value : "";
  };
  switch (name) {
    case "run_js":
      return {
        icon: Play,
        title: text("purpose") || "Run code",
        source: text("code") ? { code: text("code"), language: "ts" } : undefined,
      };
    case "run_python": {
      const install = isJsonObject(input) && Array.isArray(input.install) ? input.install : [];
      // A call that installs does not run its code.
      if (install.length > 0)
        return {
          icon: SquareTerminal,
          title: `Install ${install.join(", ")}`,
          source: { code: `pip install ${install.join(" ")}`, language: "sh" },
        };
      return {
        icon: Play,
        title: text("purpose") || "Run Python",
        source: text("code") ? { code: text("code"), language: "py" } : undefined,
      };
    }
    case "shell":
      return {
        icon: SquareTerminal,
        title: text("command").trim().split("\n", 1)[0] || "Run a command",
        source: text("command") ? { code: text("command"), language: "sh" } : undefined,
      };
    case "apply_patch": {
      const paths = [...text("patch").matchAll(/^\*\*\* \w+ File: (.+)/gm)].map(([, path]) => path);
      return { icon: FileDiff, title: `Patch ${paths.join(", ")}` };
    }
    case "start_job":
      return { icon: Server, title: `Start ${text("name")}: ${text("command")}` };
    case "read_job":
      return { icon: Server, title: `Read the log of ${text("name")}` };
    case "stop_job":
      return { icon: Server, title: `End ${text("name")}` };
    case "read_file": {
      const page = isJsonObject(input) && Number(input.page) ? `, page ${Number(input.page)}` : "";
      return {
        icon: FileText,
        title: `Read ${text("path")}${page}`,
      };
    }
    case "write_file":
      return { icon: FilePlus, title: `Write ${text("path")}` };
    case "edit_file":
      return { icon: FilePen, title: `Edit ${text("path")}` };
    case "list_files":
      return { icon: FolderOpen, title: `List ${text("path") || "files"}` };
    case "search_files":
      return { icon: Search, title: `Search for ${text("pattern")}` };
    case "read_table":
      return { icon: FileSpreadsheet, title: `Look at ${text("path")}` };
    case "query_table":
      return {
        icon: FileSpreadsheet,
        title: text("sql").trim().split("\n", 1)[0] || "Query a table",
        source: text("sql") ? { code: text("sql"), language: "sql" } : undefined,
      };
    case "preview":
      return { icon: AppWindow, title: `Try ${text("path")}` };
    case "remember":
      return { icon: Brain, title: `Remember: ${text("text")}` };
    case "forget":
      return { icon: Brain, title: "Forget a fact" };
    case "recall":
      return { icon: Brain, title: `Recall ${text("query") || "the latest facts"}` };
    case "search_conversations": {
      if (text("file"))
        return { icon: History, title: `Copy ${text("file")} from an earlier conversation` };
      const title = text("query")
        ? `Search conversations for ${text("query")}`
        : "List conversations";
      return {
        icon: History,
        title: text("conversation") ? "Read an earlier conversation" : title,
      };
    }
    case "search_documents":
      return { icon: BookOpen, title: `Search documents for ${text("query")}` };
    case "use_skill":
      return {
        icon: Lightbulb,
        title: text("name") ? `Use the skill ${text("name")}` : "List skills",
      };
    case "propose":
      return {
        icon: Lightbulb,
        title: `Propose ${text("kind") === "skill" ? "a skill" : "new instructions"}`,
      };
    case "update_plan":
      return { icon: ListChecks, title: "Update the plan" };
    case "delegate":
      return { icon: Bot, title: `Delegate: ${text("task").slice(0, 200)}` };
    case "read_log":
      return { icon: History, title: "Read the log" };
    case "read_agent":
      return { icon: Cpu, title: "Read its own loop and prompt" };
    case "change_agent":
      return { icon: Cpu, title: "Propose a change to itself" };
    case "find_tools":
      return { icon: Search, title: `Find tools for ${text("query")}` };
    case "web_search":
      return { icon: Globe, title: `Search the web for ${text("query")}` };
    case "read_page":
      return { icon: Globe, title: `Read ${text("url")}` };
    case "fetch":
      return { icon: Globe, title: `${text("method") || "GET"} ${text("url")}` };
    default:
      return { icon: Plug, title: name || "Unnamed tool" };
  }
}
