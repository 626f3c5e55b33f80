import { History } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState, useSyncExternalStore } from "react";
import type { OpenPlayground } from "../playground";
import { progressOf } from "../playground";
import { Menu } from "../ui/controls";
import { useLabel } from "../ui/labels";
import { MARKS } from "../ui/status-mark";
import { useLoaded } from "../ui/use-loaded";
import { useUnseen } from "../ui/use-unseen";
import type { Store } from "./store";

interface Props {
  store: Store;
  playground: OpenPlayground;
  isVisible: boolean;
}

/** A menu of the conversations that are not shown, which says what news each has. */
export function Earlier({ store, playground, isVisible }: Props): ReactNode {
  const { conversation } = store;
  const label = useLabel();
  const [listed, setListed] = useState<{ id: string; title: string }[]>([]);
  useEffect(() => {
    // If storage fails, the next message says why.
    const refresh = (): void => void playground.list().then(setListed, () => {});
    refresh();
    return playground.onListChange.add(refresh);
  }, [playground]);
  const unseen = useUnseen(playground, isVisible ? conversation?.id : undefined);
  // So that it draws again when one of them has gone further.
  useSyncExternalStore(playground.onStatusChange.add, () => playground.statuses);
  const { value: withNews } = useLoaded(
    useCallback(
      () => Promise.all([...unseen].map((id) => playground.open(id))),
      [playground, unseen],
    ),
  );

  function nameOf(id: string, listedAs: string): string {
    const title = listedAs === "Untitled" ? label(listedAs) : listedAs;
    const opened = withNews?.find((each) => each.id === id);
    const progress = opened ? progressOf(opened) : "idle";
    return progress === "idle" ? title : `${label(MARKS[progress].text)}: ${title}`;
  }

  const others = listed.filter(({ id }) => id !== conversation?.id);
  if (others.length === 0) return null;
  return (
    <Menu
      label="Earlier conversations"
      icon={History}
      items={others.map(({ id, title }): [string, () => void] => [
        nameOf(id, title),
        () => store.attempt(async () => store.show(await playground.open(id))),
      ])}
    />
  );
}
