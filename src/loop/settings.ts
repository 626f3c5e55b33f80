import type { Answer, Budget, Identity } from "../log/events";
import type { PackageSources } from "../packages/api";
import type { SandboxProvider } from "../sandbox/sandbox";
import type { Rule } from "../storage/storage";
import type { ApprovalRequest, ToolSource } from "../tools/api";
import type { Tool } from "../tools/tool";

export type Ask = (request: ApprovalRequest) => Promise<Answer>;

/** What the application chose. A turn keeps the settings that it began with. */
export interface Settings {
  hostTools: Tool[];
  sources: ToolSource[];
  allowedTools: string[] | undefined;
  permissions: Readonly<Record<string, Rule>>;
  packages: PackageSources | undefined;
  python: SandboxProvider | undefined;
  ask: Ask | undefined;
  identity: Identity;
  limits: Budget;
  instructions(): Promise<string>;
  /** The default one, if no name is given. */
  sandbox(name?: string): SandboxProvider;
}
