import type { BaseConversation } from "../../conversation/conversation";
import type { TraceOptions } from "./api";

export function trace(conversation: BaseConversation) {
  const exportTrace = async (options: TraceOptions = {}): Promise<string> =>
    (await import("./export")).exportTrace(conversation, options);
  return { api: { exportTrace } };
}
