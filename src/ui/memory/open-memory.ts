import { createContext } from "react";
import type { Memory } from "../../playground";

export type Section = "Facts" | "Documents" | "Skills" | "Instructions" | "Review" | "Options";

/** A passage that a reply cites. */
export interface Citation {
  id: string;
  lines?: [first: number, last: number];
}

/** What a chat needs in order to lead into memory. */
export const OpenMemory = createContext<
  { memory: Memory; open?(section: Section): void; show(citation: Citation): void } | undefined
>(undefined);

export function citationIn(href: string): Citation | undefined {
  const [, id, first, last] = /^#document-(\w+)-(\d+)-(\d+)$/.exec(href) ?? [];
  return id ? { id, lines: [Number(first), Number(last)] } : undefined;
}
