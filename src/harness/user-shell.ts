import type { RunOptions, RunResult, SandboxProvider, ShellState } from "../sandbox/sandbox";
import type { Conflict } from "../workspace/merge";
import { WORKSPACE_ROOT } from "../workspace/paths";
import type { Snapshot } from "../workspace/snapshot";
import type { ConversationFiles } from "./conversation-files";
import { ConversationSandbox } from "./conversation-sandbox";

/** The user's own shell. It has a sandbox to itself, so it can run while the agent works. */
export class UserShell {
  readonly history: string[] = [];
  readonly #sandbox = new ConversationSandbox();
  #state: ShellState | undefined;

  constructor(
    private readonly files: ConversationFiles,
    private readonly provider: () => SandboxProvider,
  ) {}

  get cwd(): string {
    return this.#state?.cwd ?? WORKSPACE_ROOT;
  }

  /** What it changes is logged as the user's doing. */
  async run(
    command: string,
    options: Required<RunOptions>,
  ): Promise<RunResult & { conflicts: Conflict[] }> {
    const before = this.files.saved;
    const result = await this.#execute(command, before, options);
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
      const { stdout } = await this.#execute(command, this.files.saved, { signal });
      return [...new Set(stdout.split("\n").filter(Boolean))].sort();
    };
    if (isCommand && !word.includes("/")) return list("c");
    const folders = new Set(await list("d"));
    return (await list("f")).map((path) => (folders.has(path) ? `${path}/` : path));
  }

  close(): void {
    this.#sandbox.discard();
  }

  #execute(
    command: string,
    files: Snapshot,
    options: RunOptions & { signal: AbortSignal },
  ): Promise<RunResult> {
    return this.#sandbox.run({
      ...options,
      provider: this.provider(),
      work: { command, shell: this.#state },
      files,
    });
  }
}
