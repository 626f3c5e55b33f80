import type { IMarker, Terminal } from "@xterm/xterm";
import { messageOf } from "../../base/failure";
import { Queue } from "../../base/queue";
import type { UserShell } from "../../playground";
import { ctrl, KEY, LineEditor } from "./line-editor";

const MAX_CANDIDATES = 200;
const CTRL_C = ctrl("C");
const CTRL_L = ctrl("L");

/** Undoes any colour or hidden cursor that a program left, and has pastes marked as such. */
const RESET = "\x1b[0m\x1b[?25h\x1b[?2004h";

const dim = (text: string): string => `\x1b[2m${text}\x1b[0m`;

/** Reads a line, runs it and prompts again. Keys pressed meanwhile wait their turn. */
export class PromptLoop {
  readonly #line: LineEditor;
  readonly #keys = new Queue();
  /** Ctrl-C aborts it, which also drops the keys that are waiting. */
  #interrupt = new AbortController();
  #promptRow: IMarker | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly shell: UserShell,
  ) {
    this.#line = new LineEditor(shell.history);
    terminal.onData((data) => {
      for (const [key] of data.matchAll(KEY)) this.#receive(key);
    });
    terminal.writeln(dim("The agent's shell, on the same files. Tab completes; Shift+Tab leaves."));
    this.#keys.run(() => this.#prompt());
  }

  readonly interrupt = (): void => {
    this.#interrupt.abort();
    this.#interrupt = new AbortController();
  };

  #receive(key: string): void {
    if (key === CTRL_C) this.interrupt();
    const { signal } = this.#interrupt;
    this.#keys.run(async () => {
      const isText = key !== "\r" && key !== "\t";
      if (isText || !signal.aborted) await this.#press(key, signal);
    });
  }

  async #press(key: string, signal: AbortSignal): Promise<void> {
    if (key === "\r" || key === CTRL_C) {
      await this.#draw(this.#line.text, key === CTRL_C ? "^C\n" : "\n");
      const command = this.#line.take(key === "\r");
      if (key === "\r" && command.trim() !== "") await this.#run(command, signal);
      return this.#prompt();
    }
    if (key === CTRL_L) {
      await this.#write("\x1b[2J\x1b[H");
      return this.#prompt();
    }
    if (key === "\t") return this.#complete(signal);

    const { text, after } = this.#line;
    this.#line.press(key);
    // Typing at the end is the common case, and needs no redraw.
    if (after === "" && this.#line.before === text + key) this.terminal.write(key);
    else await this.#redraw();
  }

  async #run(command: string, signal: AbortSignal): Promise<void> {
    const streamed = { stdout: 0, stderr: 0 };
    const notes: string[] = [];
    try {
      const result = await this.shell.run(command, {
        signal,
        onOutput: (text, stream) => {
          streamed[stream] += text.length;
          this.terminal.write(text);
        },
      });
      if (!signal.aborted)
        this.terminal.write(
          result.stdout.slice(streamed.stdout) + result.stderr.slice(streamed.stderr),
        );
      for (const { path, keptAs } of result.conflicts) {
        notes.push(
          `${path} changed meanwhile.${keptAs ? ` The other version is in ${keptAs}.` : ""}`,
        );
      }
      if (result.exitCode !== 0 && !result.stoppedBy) notes.push(`Exit code ${result.exitCode}`);
    } catch (error) {
      if (!signal.aborted) notes.push(messageOf(error));
    }
    await this.#write(RESET);
    if (this.terminal.buffer.active.cursorX > 0) this.terminal.write("\n");
    for (const note of notes) this.terminal.writeln(dim(note));
  }

  async #complete(signal: AbortSignal): Promise<void> {
    const { text, isCommand } = this.#line.word();
    // If the shell cannot start, the next command says why.
    const candidates = await this.shell.complete(text, isCommand, signal).catch(() => []);
    if (candidates.length === 0 || this.#line.complete(candidates)) return this.#redraw();
    const names = candidates
      .slice(0, MAX_CANDIDATES)
      .map((path) => path.slice(text.lastIndexOf("/") + 1));
    await this.#draw(
      this.#line.text,
      `\n${names.join("  ")}${candidates.length > names.length ? "  …" : ""}\n`,
    );
    await this.#prompt();
  }

  async #prompt(): Promise<void> {
    await this.#write(RESET);
    this.#promptRow?.dispose();
    this.#promptRow = this.terminal.registerMarker();
    await this.#redraw();
  }

  async #redraw(): Promise<void> {
    await this.#draw(this.#line.text, "\x1b[J");
    // Writing the first part again leaves the cursor in its place, however wide its characters are.
    if (this.#line.after !== "") await this.#draw(this.#line.before, "");
  }

  /** Writes the prompt and `text` from the prompt's own row, which may have wrapped or scrolled. */
  async #draw(text: string, ending: string): Promise<void> {
    await this.#write("");
    const { baseY, cursorY } = this.terminal.buffer.active;
    const rows = this.#promptRow?.isDisposed === false ? baseY + cursorY - this.#promptRow.line : 0;
    const up = rows > 0 ? `\x1b[${rows}A` : "";
    const prompt = `\x1b[36m${this.shell.cwd.replace(/\p{Cc}/gu, "")}\x1b[0m $ `;
    await this.#write(`${up}\r${prompt}${text.replaceAll("\n", "\x1b[K\n")}${ending}`);
  }

  /** Resolves once the screen shows it. */
  #write(text: string): Promise<void> {
    return new Promise((resolve) => this.terminal.write(`${text}\x1b[m`, resolve));
  }
}
