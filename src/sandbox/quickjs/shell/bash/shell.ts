import type { Function as FunctionNode, ParsedScript } from "unbash";
import type { Machine } from "../machine";
import type { Call, Environment, Tool } from "../system/call";
import type { Process } from "../system/process";
import { NAME, Variables } from "./variables";

const MAX_DEPTH = 1000;

/** A command that changes the shell that runs it. */
export type Builtin = (call: Call, shell: Shell) => void | Promise<void>;

/** What all the shells of one run share. */
export interface System {
  machine: Machine;
  tools: Map<string, Tool>;
  builtins: Map<string, Builtin>;
  /** Runs a script in the shell, and gives its status. */
  evaluate(shell: Shell, script: ParsedScript): Promise<number>;
  /** Runs a builtin, a tool or a file. */
  invoke(shell: Shell, words: string[]): Promise<number>;
  /** How many shells are running. */
  running: number;
}

export interface ShellFunction {
  body: FunctionNode["body"];
  source: string;
  isExported?: boolean;
}

/** The state of one shell or subshell. */
export class Shell {
  functions = new Map<string, ShellFunction>();
  /** Those of `set -o` and of `shopt`. */
  options = new Set<string>();
  traps = new Map<string, string>();
  /** $0, and then $1 and the rest. */
  name = "bash";
  args: string[] = [];
  status = 0;
  /** That of the command's last `$(…)`. */
  substitutionStatus = 0;
  /** The script's text, and where the running command starts in it. */
  source = "";
  position = 0;
  /** The text of the running command. A trap's own commands leave it as it is. */
  command = "";
  inTrap = false;
  /** How many calls and shells it runs inside. */
  depth = 0;
  loops = 0;
  sourcing = 0;
  /** True where a failure is being tested for, so that `set -e` lets it pass. */
  isTested = false;
  folders: string[] = [];
  /** How far `getopts` has come in the argument at OPTIND. */
  optionLetter = { index: 0, offset: 1 };
  jobs = new Map<string, Promise<number>>();
  /** What closes each `<(…)` and `>(…)` that is open. */
  closers: (() => Promise<unknown>)[] = [];

  constructor(
    readonly system: System,
    readonly process: Process,
    readonly variables: Variables,
  ) {}

  /** A shell that knows only an environment. */
  static start(system: System, process: Process, env: Environment): Shell {
    const variables = new Variables(process.limits);
    for (const [name, value] of Object.entries({ ...env, PWD: process.files.cwd })) {
      if (!NAME.test(name)) continue;
      variables.set(name, value);
      variables.declare(name).flags = "x";
    }
    variables.set("IFS", " \t\n");
    variables.set("OPTIND", "1");
    return new Shell(system, process, variables);
  }

  /** `apart` is for a subshell that runs while this one goes on. */
  fork(apart = false): Shell {
    const { system, process, variables, ...state } = this;
    return Object.assign(new Shell(system, process.fork(), variables.fork(apart)), state, {
      functions: new Map(this.functions),
      options: new Set(this.options),
      folders: [...this.folders],
      traps: new Map(),
      jobs: new Map(),
      closers: [],
    });
  }

  /** Does something one level further in. */
  async nested<T>(act: () => Promise<T>): Promise<T> {
    if (this.depth >= MAX_DEPTH) {
      const advice = "Use a loop, or check that the recursion ends.";
      this.process.limits.stop(`a depth of ${MAX_DEPTH} calls is exceeded. ${advice}`);
    }
    this.depth++;
    try {
      // This also gives the call a stack of its own.
      await undefined;
      return await act();
    } finally {
      this.depth--;
    }
  }

  get line(): number {
    return this.source.slice(0, this.position).split("\n").length;
  }

  get separators(): string {
    return this.variables.get("IFS") ?? " \t\n";
  }
}
