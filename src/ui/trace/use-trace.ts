import { useEffect, useMemo, useState } from "react";
import { rootAt, type Span } from "../../log/trace";
import type { OpenConversation } from "../../playground";
import { Tracer } from "../../playground";
import { problemOf } from "../problem";

/** A busy family saves far more often than anyone can read. */
const REFRESH_MS = 150;

export interface Trace {
  tracer: Tracer;
  /** Missing until they are loaded. */
  roots?: Span[];
  /** The one that event `at` belongs to, or the latest. Only its children are opened. */
  root?: Span;
  now: number;
  error?: string;
}

export function useTrace(conversation: OpenConversation, at = Infinity): Trace {
  const tracer = useMemo(() => new Tracer(conversation), [conversation]);
  const [trace, setTrace] = useState<Omit<Trace, "tracer">>({ now: 0 });

  useEffect(() => {
    const pick = (roots: Span[]): Span[] => [rootAt(roots, at) ?? roots[0] ?? []].flat();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isCurrent = true;
    let known: { size: number; roots: Span[] } | undefined;

    async function refresh(): Promise<void> {
      const { size } = tracer;
      const isSame = known?.size === size && !tracer.expectsChildren;
      if (!known || !isSame) known = { size, roots: await tracer.load(pick) };
      if (!isCurrent) return;
      const [root] = pick(known.roots);
      const isRunning = root && root.end === undefined && conversation.status !== "interrupted";
      if (!isSame || isRunning) setTrace({ roots: known.roots, root, now: Date.now() });
      timer = setTimeout(follow, REFRESH_MS);
    }
    const follow = (): Promise<void> =>
      refresh().catch((error: unknown) => setTrace({ now: 0, error: problemOf(error) }));
    follow();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [tracer, conversation, at]);

  return { tracer, ...trace };
}
