import { useCallback } from "react";
import type { OpenConversation } from "../../playground";
import { useConversation } from "../use-conversation";
import { useLoaded } from "../use-loaded";

export type Access =
  | { kind: "connecting" | "not_connected" | "read_only" | "writable" }
  | { kind: "cut_off"; code: string; why: string };

/** How this tab stands with the server of a conversation. Undefined if it is not shared. */
export function useAccess(conversation: OpenConversation): Access | undefined {
  const state = useConversation(conversation, ({ scope }) => scope.storage.sharing()?.state);
  const isFollowed = useConversation(conversation, ({ shared }) => shared);

  const load = useCallback(async (): Promise<Access | undefined> => {
    const { storage } = conversation.scope;
    const { shared } = (await storage.getConversation(conversation.id)) ?? {};
    if (!shared) return undefined;
    if (!state) return { kind: "not_connected" };
    if (state.kind === "failed")
      return { kind: "cut_off", code: state.problem.code, why: state.problem.message };
    if (state.kind === "connecting" || !isFollowed) return { kind: "connecting" };
    const listed = (await storage.sharing()?.list()) ?? [];
    if (!listed.some((each) => each.shared?.server === shared.server))
      return { kind: "not_connected" };
    return { kind: state.canWrite ? "writable" : "read_only" };
  }, [conversation, state, isFollowed]);
  return useLoaded(load).value;
}
