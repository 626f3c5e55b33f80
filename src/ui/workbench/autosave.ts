import { messageOf } from "../../base/failure";
import { Queue } from "../../base/queue";
import type { ConversationFiles } from "../../harness/conversation-files";
import { toText } from "../../workspace/files";

const IDLE_MS = 800;
const LONGEST_WAIT_MS = 2500;

export type SaveState = "saved" | "unsaved" | "failed";

export interface TextBuffer {
  read(): string;
  /** Shows a version that was not typed here. */
  show(text: string): void;
  onState(state: SaveState): void;
  onProblem(message: string): void;
}

/** Keeps an editor and its file alike, while the agent may be writing to the same file. */
export class Autosave {
  readonly #steps = new Queue();
  /** The version that the editor's text grew from. */
  #base: string;
  #timer: ReturnType<typeof setTimeout> | undefined;

  #dueBy: number | undefined;

  constructor(
    private readonly files: ConversationFiles,
    private readonly path: string,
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
        const { files, path, buffer } = this;
        const text = buffer.read();
        if (text !== this.#base) {
          const [conflict] = await files.merge({ [path]: text }, (latest) =>
            latest.with({ [path]: this.#base }),
          );
          this.#base = text;
          if (conflict?.keptAs) {
            buffer.onProblem(
              `${path} changed while you edited it. Your version stays, and the other is in ${conflict.keptAs}.`,
            );
          }
        }
        const { saved } = files;
        const latest = (await saved.stat(path)) && toText(await saved.read(path));
        if (buffer.read() !== text) return;
        if (latest !== undefined && latest !== text) {
          buffer.show(latest);
          this.#base = latest;
        }
        buffer.onState("saved");
      })
      .catch((error: unknown) => {
        this.buffer.onState("failed");
        this.buffer.onProblem(`${this.path} was not saved. ${messageOf(error)}`);
      });
  }
}
