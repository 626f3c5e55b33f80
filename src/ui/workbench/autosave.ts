import { Queue } from "../../base/queue";
import type { OpenConversation } from "../../playground";
import { toText } from "../../workspace/files";
import { type Conflict, rebase } from "../../workspace/merge";
import { problemOf } from "../problem";
import { type FileAt, followMoves } from "./follow-moves";

const IDLE_MS = 800;
const LONGEST_WAIT_MS = 2500;

export type SaveState = "saved" | "unsaved" | "failed";

export interface TextBuffer {
  read(): string;
  /** Shows a version that was not typed here. */
  show(text: string): void;
  onState(state: SaveState): void;
  onProblem(message: string | undefined): void;
}

/** Keeps an editor and its file alike, while the agent may be writing to the same file, or moving it. */
export class Autosave {
  readonly #steps = new Queue();
  /** The version that the editor's text grew from. */
  #base: string;
  #timer: ReturnType<typeof setTimeout> | undefined;

  #dueBy: number | undefined;
  #hasFailed = false;

  constructor(
    private readonly conversation: OpenConversation,
    private file: FileAt,
    private readonly buffer: TextBuffer,
  ) {
    this.#base = buffer.read();
  }

  typed(): void {
    this.buffer.onState("unsaved");
    clearTimeout(this.#timer);
    this.#dueBy ??= performance.now() + LONGEST_WAIT_MS;
    this.#timer = setTimeout(() => this.sync(), Math.min(IDLE_MS, this.#dueBy - performance.now()));
  }

  get unsaved(): boolean {
    return this.buffer.read() !== this.#base;
  }

  /** Saves what was typed, and then shows the file as it now is, unless the user typed on. */
  sync(): Promise<void> {
    clearTimeout(this.#timer);
    this.#dueBy = undefined;
    return this.#steps
      .run(async () => {
        const { conversation, buffer } = this;
        const text = buffer.read();
        if (text !== this.#base) {
          const conflict = await this.#save(text);
          this.#base = text;
          if (this.#hasFailed) buffer.onProblem(undefined);
          this.#hasFailed = false;
          if (conflict?.keptAs) {
            buffer.onProblem(
              `${conflict.path} changed while you edited it. Your version stays, and the other is in ${conflict.keptAs}.`,
            );
          }
        }
        const { files, journal } = conversation;
        this.file = await followMoves(conversation, this.file, journal.events.length);
        const [{ path }, saved] = [this.file, files.after(this.file.seq)];
        const latest = (await saved.stat(path)) && toText(await saved.read(path));
        if (buffer.read() !== text) return;
        if (latest !== undefined && latest !== text) {
          buffer.show(latest);
          this.#base = latest;
        }
        buffer.onState("saved");
      })
      .catch((error: unknown) => {
        this.#hasFailed = true;
        this.buffer.onState("failed");
        this.buffer.onProblem(`${this.file.path} was not saved. ${problemOf(error)}`);
      });
  }

  async #save(text: string): Promise<Conflict | undefined> {
    const { conversation } = this;
    let conflict: Conflict | undefined;
    await conversation.files.change(async (latest) => {
      const { path } = await followMoves(conversation, this.file, conversation.journal.length);
      const base = await latest.with({ [path]: this.#base });
      const merge = await rebase({ [path]: text }, base, latest, "changes");
      [conflict] = merge.conflicts;
      return merge.files;
    });
    return conflict;
  }
}
