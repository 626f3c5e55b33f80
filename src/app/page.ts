import type { OpenPlayground } from "../playground";
import type { Citation, Section } from "../ui/memory/open-memory";
import type { Listed } from "./conversation-list";
import type { Waiting } from "./settings/model-dialog";
import type { SavedModel, Settings } from "./settings/settings";

/** An `owner` is a standing agent. */
export type Page =
  | { title: "Search and commands" | "Agents" | "Connections" | "Embed" }
  | { title: "Evals" | "Save as a case" }
  | { title: "Settings"; onFork?(model: SavedModel): void; waiting?: Waiting }
  | { title: "Rename this conversation" | "Delete this conversation?"; listed: Listed }
  | { title: "Open a shared conversation"; fragment: string }
  | { title: "Storage"; archive?: File }
  | { title: "Memory"; section: Section; owner?: string }
  | { title: "Document"; citation: Citation; owner?: string };

export interface PageProps {
  page: Page;
  playground: OpenPlayground;
  conversations: Listed[];
  openId?: string;
  settings: Settings;
  idleProblem?: string;
  onSettings(settings: Settings): void;
  /** Over this one. */
  onOpen(page: Page): void;
  onProblem(message: string | undefined): void;
  onClose(): void;
}
