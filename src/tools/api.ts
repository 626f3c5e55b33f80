// The public interface of host tools.
import type { Identity } from "../log/events";

export interface CallContext {
  callId: string;
  conversationId: string;
  identity: Identity;
  signal: AbortSignal;
}

export interface HostTool {
  name: string;
  description: string;
  /** JSON Schema. Input is checked against it. */
  parameters: object;
  /** True by default. With no one to ask, the call is denied. */
  needsApproval?: boolean;
  /** How long `run` may take. 30 s by default. */
  timeoutMs?: number;
  /** @internal What the user's rule for it is stored under, if not its name. */
  key?: string;
  run(input: unknown, context: CallContext): unknown;
}

/** Tools that live elsewhere and may change, as on an MCP server. */
export interface ToolSource {
  /** Names it to the user and the model. */
  name: string;
  /** Where it is, without any secret. A tool at another address is another tool. */
  address?: string;
  /** @internal Stays the same when it is renamed. */
  id?: string;
  /** Called when a turn starts. If it rejects, the turn goes on without these tools. */
  listTools(context: { signal: AbortSignal }): Promise<HostTool[]>;
}

/** True lets a call run. With `input`, it runs with that in place of its own. */
export type Approval = boolean | { allow: boolean; input?: Record<string, unknown> };

export interface ApprovalRequest extends CallContext {
  tool: string;
  input: unknown;
  /** Why a review left it to the user. */
  reason?: string;
}
