import { useCallback, useEffect, useState, useSyncExternalStore } from "react";
import type { OpenPlayground } from "../playground";
import { type Progress, progressOf } from "../playground";
import { useConversation } from "./use-conversation";
import { useLoaded } from "./use-loaded";

/** The ids of the conversations with news. The open one is seen once its work is over and the tab is in sight. */
export function useUnseen(playground: OpenPlayground, openId?: string): ReadonlySet<string> {
  const { unseen } = playground.conversations;
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  useEffect(() => {
    // If storage fails, the list says so.
    const refresh = (): void => void unseen.list().then(setIds, () => {});
    refresh();
    return playground.onListChange.add(refresh);
  }, [playground, unseen]);

  const id = openId !== undefined && ids.has(openId) ? openId : undefined;
  const progress = useProgress(playground, id);
  const isInSight = useSyncExternalStore(onVisibilityChange, () => !document.hidden);
  const isOver = progress !== undefined && progress !== "running" && progress !== "waiting";
  useEffect(() => {
    if (id && isOver && isInSight) void unseen.clear(id);
  }, [unseen, id, isOver, isInSight]);
  return ids;
}

/** It reads that conversation's log, so it is for the few that have news. */
export function useProgress(playground: OpenPlayground, id?: string): Progress | undefined {
  const { value } = useLoaded(
    useCallback(async () => (id ? playground.open(id) : undefined), [playground, id]),
  );
  return useConversation(value?.id === id ? value : undefined, progressOf);
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
