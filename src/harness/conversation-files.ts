import { Queue } from "../base/queue";
import type { Hash } from "../log/events";
import { requestOfSavedOutput } from "../tools/long-output";
import type { FileChanges } from "../workspace/files";
import { Snapshot } from "../workspace/snapshot";
import type { Files } from "./api";
import type { Journal } from "./journal";
import { checkContent } from "./options";

export class ConversationFiles implements Files {
  readonly #journal: Journal;
  readonly #edits = new Queue();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  async list(): Promise<string[]> {
    return (await this.saved.list()).map(({ path }) => path);
  }

  read(path: string): Promise<Uint8Array> {
    return this.saved.read(path);
  }

  async readText(path: string): Promise<string> {
    return (await this.saved.readText(path)).replace(/^\uFEFF/, "");
  }

  async write(path: string, data: string | Uint8Array): Promise<void> {
    checkContent(path, data);
    await this.change({ [path]: data });
  }

  async remove(path: string): Promise<void> {
    await this.change(async (files) => (await files.require(path)) && { [path]: null });
  }

  get saved(): Snapshot {
    return this.at(this.#journal.savedState.snapshot);
  }

  at(hash: Hash | undefined): Snapshot {
    return new Snapshot(this.#journal.readObject, hash);
  }

  /** Logs a change that the user made. All or nothing. */
  change(changes: FileChanges | ((files: Snapshot) => Promise<FileChanges>)): Promise<void> {
    return this.#journal.write(() =>
      this.exclusively(async (files) => {
        const edit = await files.edit(
          typeof changes === "function" ? await changes(files) : changes,
        );
        if (edit)
          this.#journal.append("user", { type: "files_changed", ...edit.change }, edit.objects);
      }),
    );
  }

  /** No other edit lands between `work` getting the latest files and appending its own. */
  exclusively<T>(work: (files: Snapshot) => Promise<T>): Promise<T> {
    return this.#edits.run(() => work(this.at(this.#journal.state.snapshot)));
  }

  /** The whole of a tool's output that was cut, if `path` names one. */
  async savedOutput(path: string): Promise<string | undefined> {
    const request = requestOfSavedOutput(path);
    if (request === undefined) return undefined;
    const result = this.#journal.events.findLast(
      (event) => event.type === "tool_result" && event.request === request,
    );
    if (result?.type !== "tool_result" || !result.fullOutput) return undefined;
    return new TextDecoder().decode(await this.#journal.readObject(result.fullOutput));
  }
}
