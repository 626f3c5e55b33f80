import path from "path-browserify";
import settingsBundle from "../guest/runners/settings.ts?guest";
import type { Call } from "../shell/system/call";
import type { Files } from "../shell/system/files";
import type { Pattern, Plan, SettingsSource, TestMessage } from "../test-plan";
import type { Process } from "../worker/execute";
import { recordIn, type Settings, type Values } from "./settings";

/** Starts a process, as `node` does. */
export type Start = (
  process: Partial<Pick<Process, "code" | "env" | "heap" | "modules" | "onMessage">> & {
    argv: string[];
  },
) => Promise<number>;

/** What one command is to run. */
export interface Session {
  settings: Settings;
  /** The settings that change no result. */
  harmless: RegExp;
  /** One process for each. */
  plans: (Plan & ({ file: string } | { files: string[] }))[];
  /** The runner's bundle as "internal/runner", and what else it lends to the tests. */
  modules: Record<string, string>;
  env: Record<string, string>;
  /** Says where tests were looked for. */
  searched: string;
  /** How many files may fail before the rest are left out. */
  bail?: number;
}

export const RUNNER_API = 'module.exports = require("node:internal/runner").api';

export function patternOf(source: string | undefined, flags = ""): Pattern | undefined {
  return source === undefined ? undefined : [RegExp(source, flags).source, flags];
}

/** The files that a command sees, and the means to run some. */
export class Project {
  readonly files: Files;
  #heap: Process["heap"];

  constructor(
    readonly call: Call,
    private readonly start: Start,
  ) {
    this.files = call.files;
  }

  get isCi(): boolean {
    return !/^(|0|false)$/.test(this.call.env.CI ?? "");
  }

  text(file: string): string {
    return this.files.isFile(file) ? new TextDecoder().decode(this.files.read(file)) : "";
  }

  /** JSON, perhaps with comments. A file that is missing is empty. */
  json(file: string): Values {
    return recordIn(this.text(file), file);
  }

  /** The first of these names in the nearest folder that has one. */
  findUp(names: string[], folder = this.files.cwd): string | undefined {
    const found = names.map((name) => path.join(folder, name)).find(this.files.isFile);
    return found ?? (folder === "/" ? undefined : this.findUp(names, path.dirname(folder)));
  }

  /** The path of a file in the folder, if there is one of that name. Otherwise it names a package. */
  moduleIn(folder: string, name: string): string {
    const local = path.resolve(folder, name);
    const isLocal = ["", ".js", ".ts"].some((type) => this.files.exists(local + type));
    return isLocal || name.startsWith(".") ? local : name;
  }

  /** Every file below a folder, but for packages. */
  below(folder: string): string[] {
    const enters = (name: string) => !/\/(node_modules|\.git)$/.test(name);
    return [...this.files.walk(folder, enters)].filter(this.files.isFile);
  }

  /** The major version that package.json asks for. */
  version(name: string): number | undefined {
    const { dependencies, devDependencies } = this.json(this.findUp(["package.json"]) ?? "");
    const [major] = /\d+/.exec({ ...Object(dependencies), ...Object(devDependencies) }[name]) ?? [];
    return major === undefined ? undefined : Number(major);
  }

  /** Loading a runner takes longer than most files' tests, so later processes start with it loaded. */
  async preload({ modules }: Session): Promise<void> {
    const code = 'for (const name of ["internal/runner", "events", "util"]) require(name)';
    this.#heap = await this.call.caller.machine.prepare(code, modules);
  }

  /** While a process runs. An output that has ended says so at the next `print`. */
  printNow(text: string): void {
    try {
      this.call.print(text)?.catch(() => {});
    } catch {}
  }

  /** Calls `run` of a bundle in a new process, and gives its exit code. */
  run(
    input: object,
    { modules, env }: Pick<Session, "modules" | "env">,
    onMessage: (message: TestMessage) => void,
  ): Promise<number> {
    const json = JSON.stringify(JSON.stringify(input));
    return this.start({
      code: `const plan = JSON.parse(${json});\nawait require("internal/runner").run(plan, (file) => import(file))`,
      argv: [`/usr/bin/${this.call.name}`, ...this.call.args],
      modules,
      env,
      heap: this.#heap,
      onMessage: (message) => onMessage(message as TestMessage),
    });
  }

  /** What a file of settings holds, or exports when it is run. */
  async settingsIn(file: string, env: Session["env"], defaults: Values = {}): Promise<Values> {
    if (!this.files.isFile(file)) throw new Error(`there is no ${file}.`);
    if (!/\.[cm]?[jt]s$/.test(file)) return this.json(file);
    const settings = await this.evaluate({ file, defaults }, env);
    if (!settings) throw new Error(`${file} failed to load, so no test ran.`);
    return settings;
  }

  /** Undefined if the file throws, which has then been printed. */
  async evaluate(source: SettingsSource, env: Session["env"]): Promise<Values | undefined> {
    let settings: Values | undefined;
    const modules = { "internal/runner": settingsBundle };
    await this.run(source, { modules, env }, (message) => {
      if (message.type === "settings") settings = message.settings;
    });
    return settings;
  }
}
