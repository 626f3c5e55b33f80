import type { Playground, PlaygroundOptions } from "./playground/api";

export type { Files } from "./conversation/api";
export type { Fact } from "./features/memory/api";
export type { HeldCall, Spending, StandingAgentOptions, Trigger } from "./features/standing/api";
export type { Budget, Goal, Identity, Outcome } from "./log/events";
export { type BrowserModel, type BrowserModelOptions, browserModel } from "./models/browser";
export type { ModelOptions } from "./models/model";
export type { Conversation, Playground, PlaygroundOptions, StandingAgent } from "./playground/api";
export type { ConversationEvent } from "./playground/public-events";
export { daytona } from "./sandbox/daytona";
export { python } from "./sandbox/python";
export { quickjs } from "./sandbox/quickjs";
export type { Limits, RunResult, Sandbox, SandboxProvider, ShellState } from "./sandbox/sandbox";
export { webcontainer } from "./sandbox/webcontainer";
export { nats } from "./sync";
export type { NatsOptions, Sync } from "./sync/api";
export type { CallContext, HostTool, ToolSource } from "./tools/api";
export { type McpServer, type McpServerOptions, mcpServer } from "./tools/mcp";
export { webFetch, webSearch } from "./tools/web";
export type { FileChanges, FileMap } from "./workspace/files";

export async function openPlayground(options: PlaygroundOptions): Promise<Playground> {
  // Loaded here, so that an application that wants only a sandbox does not pay for the harness.
  const { OpenPlayground } = await import("./playground/playground");
  return OpenPlayground.start(options);
}
