// The widget's public interface. Whatever is added here is supported for good.

import type { SendOptions } from "../conversation/api";
import type { EmitOptions, HeldCall, InboxApi } from "../features/standing/api";
import type { ErrorInfo, Outcome } from "../log/events";
import type { ModelOptions } from "../models/model";
import type { Conversation, PlaygroundOptions } from "../playground/api";
import type { Labels } from "../ui/labels";
import type { FileMap } from "../workspace/files";

/** What is left out comes from the attributes. */
export interface WidgetOptions extends Omit<PlaygroundOptions, "model"> {
  model?: Partial<ModelOptions>;
}

export interface ToolCall {
  callId: string;
  name: string;
  input: unknown;
}

export interface ToolResult extends ToolCall {
  /** What the tool returned: text as it is, and anything else as JSON. */
  output: string;
  failed: boolean;
}

/** Gives what to show under a call that succeeded. `signal` aborts when that leaves the chat. */
export type Renderer = (
  result: ToolResult,
  context: { signal: AbortSignal },
) => Node | string | null | undefined;

export interface WidgetEvents {
  "fumehood-turn-start": CustomEvent<null>;
  "fumehood-turn-end": CustomEvent<Outcome>;
  "fumehood-tool-call": CustomEvent<ToolCall>;
  "fumehood-tool-result": CustomEvent<ToolResult>;
  "fumehood-files-change": CustomEvent<{
    changes: { path: string; change: "added" | "modified" | "removed" }[];
  }>;
  "fumehood-inbox-change": CustomEvent<{ held: HeldCall[] }>;
  "fumehood-open-change": CustomEvent<{ open: boolean }>;
  "fumehood-error": CustomEvent<ErrorInfo>;
}

export interface WidgetProperties {
  /** They override the attributes, and apply from the next turn. */
  options?: WidgetOptions;
  /** What each new conversation starts with. */
  files?: FileMap;
  /** Messages that an empty chat offers to send. */
  starters?: string[];
  labels?: Labels;
  /** By the tool's name. */
  renderers?: Record<string, Renderer>;
}

export interface FumehoodAgentElement extends HTMLElement, WidgetProperties {
  /** The one that is shown. Undefined while there is none. */
  readonly conversation: Conversation | undefined;
  send(text: string, options?: SendOptions): Promise<Outcome>;
  /** Fires the standing agents' triggers of that name. Once saved, it says whether the event was new. */
  emit(name: string, data?: unknown, options?: EmitOptions): Promise<boolean>;
  /** The calls of unattended turns that wait for approval. */
  readonly inbox: Pick<InboxApi, "list" | "answer">;
  /** Ends the turn and shows an empty chat. The conversation stays in the list. */
  reset(): Promise<void>;
  /** Ends the turn and removes all that is stored under the storage key. For signing out. */
  erase(): Promise<void>;
}

declare global {
  interface HTMLElementTagNameMap {
    "fumehood-agent": FumehoodAgentElement;
  }
  // They bubble, so any ancestor can listen.
  interface GlobalEventHandlersEventMap extends WidgetEvents {}
}
