// A fork stores only its own events, and points to its parent for the rest.
import type { Fork } from "./storage";

/** What both kinds of storage know about their forks. */
export interface Lineage {
  forkOf(id: string): Promise<Fork | undefined>;
  childrenOf(id: string): Promise<Fork[]>;
  isListed(id: string): Promise<boolean>;
}

/** The events of `id` after `after`, up to and including `end`. */
export interface Stretch {
  id: string;
  after: number;
  end: number;
}

/** Where the events of `wanted` are stored, oldest first. */
export async function stretchesOf(
  { forkOf }: Pick<Lineage, "forkOf">,
  wanted: Stretch,
): Promise<Stretch[]> {
  const stretches: Stretch[] = [];
  for (let { id, end } = wanted; ; ) {
    const fork = await forkOf(id);
    const after = Math.max(wanted.after, fork?.at ?? 0);
    if (after < end) stretches.unshift({ id, after, end });
    if (!fork || fork.at <= wanted.after) return stretches;
    [id, end] = [fork.parent, Math.min(end, fork.at)];
  }
}

/** A fork points to the conversation that wrote its last shared event, so it needs no other. */
export async function pointingToWriter(
  lineage: Pick<Lineage, "forkOf">,
  fork: Fork,
): Promise<Fork> {
  const [last] = await stretchesOf(lineage, { id: fork.parent, after: fork.at - 1, end: fork.at });
  return { ...fork, parent: last?.id ?? fork.parent };
}

/** Trims a conversation that is no longer listed to what its forks need, and then its ancestors. */
export async function trimUnlisted(
  lineage: Lineage,
  first: string,
  remove: { eventsAfter(id: string, seq: number): unknown; fork(id: string): unknown },
): Promise<void> {
  for (let id: string | undefined = first; id && !(await lineage.isListed(id)); ) {
    const needed = (await lineage.childrenOf(id)).reduce((most, { at }) => Math.max(most, at), 0);
    await remove.eventsAfter(id, needed);
    if (needed > 0) return;
    const fork: Fork | undefined = await lineage.forkOf(id);
    await remove.fork(id);
    id = fork?.parent;
  }
}
