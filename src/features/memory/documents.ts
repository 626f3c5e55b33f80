// Knowledge that the user supplies. The agent searches and cites it, and cannot change it.

import { pacer } from "../../base/pace";
import type { DocumentRecord } from "../../storage/memory-records";
import type { Records } from "../../storage/records";
import { unusedPath } from "../../workspace/unused-path";
import { Collection } from "./collection";
import { checkedText } from "./limits";
import type { Meaning } from "./search/meaning";
import { type Piece, split } from "./split";

export interface Excerpt {
  id: string;
  /** What is searched: the piece, under its document's name and its heading. */
  text: string;
  piece: Piece;
  document: DocumentRecord;
}

export class Documents {
  readonly found: Collection<Excerpt>;
  readonly #excerpts = new WeakMap<DocumentRecord | readonly DocumentRecord[], Excerpt[]>();

  constructor(
    private readonly records: Records,
    meaning?: Meaning,
  ) {
    this.found = new Collection(`${records.scope}documents`, meaning, () => this.#allExcerpts());
  }

  list(): Promise<readonly DocumentRecord[]> {
    return this.records.list("document");
  }

  async named(name: string): Promise<DocumentRecord | undefined> {
    return (await this.list()).find((each) => each.name === name);
  }

  /** "name (2).md", or the next that is free. */
  freeName(name: string): Promise<string> {
    return unusedPath({ has: async (each) => (await this.named(each)) !== undefined }, name);
  }

  /** What would be kept of a file. */
  async textOf(name: string, content: string | Uint8Array, signal?: AbortSignal): Promise<string> {
    return checkedText(
      "document",
      typeof content === "string"
        ? content
        : await (await import("./document-text")).documentText(name, content, signal),
    );
  }

  /** It replaces a document of the same name. */
  async add(name: string, content: string | Uint8Array): Promise<DocumentRecord> {
    const text = await this.textOf(name, content);
    const old = await this.named(name);
    const document: DocumentRecord = {
      kind: "document",
      id: old?.id ?? this.records.newId(),
      time: this.records.now(),
      source: { file: name },
      name,
      text,
    };
    await this.records.put(document);
    return document;
  }

  async #allExcerpts(): Promise<Excerpt[]> {
    const documents = await this.list();
    const known = this.#excerpts.get(documents);
    if (known) return known;
    for (const document of documents) {
      if (!this.#excerpts.has(document)) this.#excerpts.set(document, await excerptsOf(document));
    }
    const all = documents.flatMap((document) => this.#excerpts.get(document) ?? []);
    this.#excerpts.set(documents, all);
    return all;
  }
}

async function excerptsOf(document: DocumentRecord): Promise<Excerpt[]> {
  const pace = pacer();
  const excerpts: Excerpt[] = [];
  for (const piece of split(document.text)) {
    const text = [document.name, piece.heading, piece.text].filter(Boolean).join("\n");
    excerpts.push({ id: `${document.id} ${excerpts.length}`, text, piece, document });
    await pace();
  }
  return excerpts;
}
