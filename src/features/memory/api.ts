// The public interface of memory. Whatever is added here is supported for good.
import type { Usage } from "../../log/events";
import type { FileMap } from "../../workspace/files";

export interface Fact {
  id: string;
  text: string;
}

export interface MeaningOptions {
  /** A folder with the model's files. By default they come from huggingface.co. */
  baseURL?: string;
  /** In bytes of the download. */
  onProgress?(done: number, total: number): void;
}

export interface Consolidation {
  id: string;
  /** The texts of facts and proposals. Without `before` it is new, and without `after` removed. */
  changes: { before?: string; after?: string; isProposal?: true }[];
  usage: Usage;
}

export interface MemoryApi {
  /** With `always`, it is offered in every conversation, and not only where it is relevant. */
  add(text: string, options?: { always?: boolean }): Promise<Fact>;
  update(id: string, text: string): Promise<Fact>;
  /** The best first, and ten by default. */
  search(query: string, options?: { limit?: number }): Promise<Fact[]>;
  list(): Promise<Fact[]>;
  /** Of a fact, a document, a skill or a proposal. */
  remove(id: string): Promise<void>;

  readonly documents: {
    /** It replaces one of the same name, and says so. */
    add(
      name: string,
      content: string | Uint8Array,
    ): Promise<{ id: string; name: string; replaced: boolean }>;
    list(): Promise<{ id: string; name: string }[]>;
    search(
      query: string,
      options?: { limit?: number },
    ): Promise<{ id: string; name: string; text: string; lines: [first: number, last: number] }[]>;
  };
  readonly skills: {
    /** Every folder with a SKILL.md, from a zip or from files. `replaced` are those of `added` that took the place of a namesake. */
    import(files: Uint8Array | FileMap): Promise<{
      added: string[];
      replaced: string[];
      skipped: { path: string; reason: string }[];
    }>;
    list(): Promise<{ id: string; name: string; description: string }[]>;
  };
  /** The user's own, which come after the playground's. */
  readonly instructions: { get(): Promise<string>; set(text: string): Promise<void> };
  /** The agent's changes to a skill or a fact, or with neither, to the instructions. */
  readonly proposals: {
    list(): Promise<
      {
        id: string;
        skill?: string;
        /** `always` is whether it would be pinned. With an empty `after` it would be forgotten. */
        fact?: { id: string; always: boolean };
        reason: string;
        before: string;
        after: string;
      }[]
    >;
    accept(id: string): Promise<void>;
  };

  /** Has the model read what is new, and tidy the facts. Undefined if nothing is new. */
  consolidate(options?: { signal?: AbortSignal }): Promise<Consolidation | undefined>;
  /** Takes back a consolidation, except where an entry has changed since. */
  undo(id: string): Promise<void>;
}
