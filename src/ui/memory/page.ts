import { createContext, use } from "react";
import type { Task } from "../../base/pace";
import type { Memory } from "../../playground";
import type { MemoryRecord } from "../../storage/memory-records";
import { plural } from "../format";
import type { Citation } from "./open-memory";

/** What every part of the memory page shares. */
export interface Page {
  memory: Memory;
  /** Of the conversations that exist, by id. */
  titles: ReadonlyMap<string, string>;
  linkTo(conversation: string, seq: number): string;
  onLeave(): void;
  show(citation: Citation): void;
  /** Shows a failure. Says whether it worked. */
  attempt(action: () => Promise<unknown>): Promise<boolean>;
  /** With progress and Cancel. The job gives the lines that say how it went. */
  run(title: string, job: (task: Task) => Promise<Report>): void;
}

export interface Report {
  done?: string;
  problems?: string[];
  undo?(): Promise<unknown>;
}

export const MemoryPage = createContext<Page | undefined>(undefined);

export const usePage = (): Page => use(MemoryPage) as Page;

/** Each standing agent's memory has drafts of its own. */
export const memoryDraftNameOf = (scope: string, of = ""): string => `memory ${scope}${of}`;

export const useDraftName = (of: string): string =>
  memoryDraftNameOf(usePage().memory.records.scope, of);

/** Says how many entries met each fate, and offers to bring back those that were `replaced`. */
export function reportOn(
  memory: Memory,
  kind: string,
  counts: Record<string, number>,
  replaced: MemoryRecord[],
): Report {
  const lines = Object.entries({ ...counts, Replaced: replaced.length }).flatMap(([verb, count]) =>
    count > 0 ? `${verb} ${plural(count, kind)}.` : [],
  );
  async function undo(): Promise<void> {
    // One may have been replaced twice.
    for (const old of replaced.toReversed()) await memory.restore(old);
  }
  return { done: lines.join(" "), ...(replaced.length > 0 && { undo }) };
}
