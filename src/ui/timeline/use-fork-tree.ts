import { useCallback, useEffect, useMemo, useState } from "react";
import { type ForkTree, forkTreeOf, type Member } from "../../log/fork-tree";
import type { OpenConversation, OpenPlayground } from "../../playground";
import type { Storage } from "../../storage/storage";
import { useConversation } from "../use-conversation";
import { useLoaded } from "../use-loaded";

/** The open conversation is followed live. Its relatives are read again when the list changes, or on `reload`. */
export function useForkTree(
  { storage, onListChange }: OpenPlayground,
  conversation: OpenConversation,
): { forkTree?: ForkTree; error?: string; reload(): void } {
  const [source, setSource] = useState({ storage });
  const reload = useCallback(() => setSource({ storage }), [storage]);
  useEffect(() => onListChange.add(reload), [onListChange, reload]);
  const { id, journal } = conversation;
  const { value: members, error } = useLoaded(
    useCallback(() => readMembers(source.storage, id), [source, id]),
  );
  const length = useConversation(conversation, () => journal.events.length);

  const forkTree = useMemo(() => {
    const latest = (member: Member): Member =>
      member.id === id
        ? { ...member, events: journal.events.slice(member.from?.at, length) }
        : member;
    return members && forkTreeOf(members.map(latest));
  }, [members, id, journal, length]);
  return { forkTree, error, reload };
}

async function readMembers(storage: Storage, open: string): Promise<Member[]> {
  const forks = await storage.listForks();
  const links = new Map(forks.map((fork) => [fork.id, fork]));
  let root = open;
  for (let link = links.get(root); link; link = links.get(root)) root = link.parent;
  const ids = [root];
  for (const id of ids) ids.push(...forks.flatMap((fork) => (fork.parent === id ? fork.id : [])));

  return Promise.all(
    ids.map(async (id): Promise<Member> => {
      const [from, record] = [links.get(id), await storage.getConversation(id)];
      const events = id === open ? [] : await storage.readEvents(id, from?.at ?? 0);
      return { id, title: record && (record.title || "Untitled"), from, events };
    }),
  );
}
