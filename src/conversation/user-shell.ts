import type { RunOptions, RunResult, ShellState } from "../sandbox/sandbox";
import type { Conflict } from "../workspace/merge";
import { WORKSPACE_ROOT } from "../workspace/paths";
import type { Snapshot } from "../workspace/snapshot";
import type { ConversationFiles } from "./files";
import { ConversationSandbox, type SandboxSettings } from "./sandbox";

/** A terminal for a sandbox that has none. It has a sandbox to itself, so it works during a turn. */
export class UserShell {
  readonly history: string[] = [];
  readonly #sandbox: ConversationSandbox;
  #state: ShellState | undefined;

  constructor(
    private readonly files: ConversationFiles,
    providers: Pick<SandboxSettings, "provider" | "python">,
  ) {
    this.#sandbox = new ConversationSandbox({ files, ...providers });
  }

  get cwd(): string {
    return this.#state?.cwd ?? WORKSPACE_ROOT;
  }

  /** What it changes is logged as the user's doing. */
  async run(
    command: string,
    options: Required<RunOptions>,
  ): Promise<RunResult & { conflicts: Conflict[] }> {
    const { before, ...result } = await this.#execute(command, options);
    this.#state = result.shell ?? this.#state;
    const changed = Object.keys(result.files).length > 0;
    return {
      ...result,
      conflicts: changed ? await this.files.merge(result.files, async () => before) : [],
    };
  }

  /** The commands or paths that begin with `word`. A folder's ends in a slash. */
  async complete(word: string, isCommand: boolean, signal: AbortSignal): Promise<string[]> {
    const list = async (kind: string): Promise<string[]> => {
      const command = `compgen -${kind} -- '${word.replaceAll("'", "'\\''")}'`;
      const { stdout } = await this.#execute(command, { signal });
      return [...new Set(stdout.split("\n").filter(Boolean))].sort();
    };
    if (isCommand && !word.includes("/")) return list("c");
    const folders = new Set(await list("d"));
    return (await list("f")).map((path) => (folders.has(path) ? `${path}/` : path));
  }

  close(): Promise<void> {
    return this.#sandbox.close();
  }

  #execute(
    command: string,
    options: RunOptions & { signal: AbortSignal },
  ): Promise<RunResult & { before: Snapshot }> {
    return this.#sandbox.run({ ...options, work: { command, shell: this.#state } });
  }
}
