import { codeOf } from "../../base/failure";
import type { Extension } from "../../conversation/extension";
import type { ConversationFiles } from "../../conversation/files";
import { flatten, type Span, traceOf } from "../../log/trace";
import type { Journal } from "../../loop/journal";
import type { Live } from "../../loop/live";

/** What a trace needs of a conversation. */
export interface Traced {
  journal: Journal;
  files: ConversationFiles;
  live: Live;
  extensions: readonly Extension[];
  child(key: string): Promise<Traced>;
}

/** A conversation, and those of its children that have been asked for. */
export class Tracer {
  readonly children = new Map<string, Traced>();
  /** The keys of those that are not in this browser. */
  readonly #absent = new Set<string>();

  /** The last load found a child that the log names and that does not exist yet. */
  expectsChildren = false;

  constructor(readonly root: Traced) {}

  /** Grows whenever there is more to show. */
  get size(): number {
    return [this.root, ...this.children.values()].reduce(
      (sum, { journal }) => sum + journal.events.length,
      0,
    );
  }

  /** As far as the children are open. */
  roots(): Span[] {
    const logs = [...this.children].map(([key, { journal }]) => [key, journal] as const);
    return traceOf(this.root.journal, new Map(logs));
  }

  /** Opens the children of the roots that `pick` gives, and theirs, and then gives every root. */
  async load(pick: (roots: Span[]) => Span[] = (roots) => roots): Promise<Span[]> {
    const tried = new Set([...this.#absent, ...this.children.keys()]);
    this.expectsChildren = false;
    for (;;) {
      const roots = this.roots();
      const wanted = pick(roots)
        .flatMap((root) => flatten(root))
        .flatMap(({ first, end }) =>
          first.type === "child_start" && !tried.has(first.key) ? { key: first.key, end } : [],
        );
      if (wanted.length === 0) return roots;
      for (const { key, end } of wanted) {
        tried.add(key);
        try {
          this.children.set(key, await this.root.child(key));
        } catch (error) {
          if (codeOf(error) !== "not_found") throw error;
          if (end === undefined) this.expectsChildren = true;
          else this.#absent.add(key);
        }
      }
    }
  }

  ownerOf({ log }: Span): Traced {
    return [...this.children.values()].find(({ journal }) => journal.id === log) ?? this.root;
  }
}
