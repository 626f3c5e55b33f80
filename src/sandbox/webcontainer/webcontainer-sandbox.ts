import type { FileSystemAPI, WebContainerProcess } from "@webcontainer/api";
import { foldersAbove } from "../../workspace/paths";
import {
  Machine,
  type MachineFiles,
  type MachineKind,
  type MachineProcess,
  type Program,
  type SpawnOptions,
} from "../machine/machine";
import { MachineSandbox } from "../machine/machine-sandbox";
import { SUPERVISOR_FILE } from "../machine/protocol";
import type { Limits, Sandbox, SandboxOptions } from "../sandbox";
import { type Booted, type BootOptions, boot } from "./boot";

const KIND: MachineKind = {
  noun: "WebContainer",
  shell: "jsh",
  hasGroups: false,
  unsaved: ["node_modules"],
  answerMs: 30_000,
  killMs: 2000,
  filesAtOnce: 32,
};

export function createSandbox(
  options: SandboxOptions,
  limits: Required<Limits>,
  bootOptions: BootOptions,
): Promise<Sandbox> {
  const folder = `sandbox-${crypto.randomUUID().slice(0, 8)}`;
  return MachineSandbox.start({
    ...options,
    limits,
    folder,
    connect: () => Instance.get(bootOptions),
    release: async (machine) => machine?.guard(machine.files.remove(folder)),
  });
}

let current: Promise<Instance> | undefined;

/** A page can have one WebContainer. Every sandbox is a folder in it, and none is isolated. */
class Instance extends Machine {
  readonly kind = KIND;
  readonly wasFound = false;
  readonly files: MachineFiles;

  /** A failure is not remembered, so a later try can work. */
  static async get(options: BootOptions): Promise<Instance> {
    current ??= Instance.#start(options).catch((error: unknown) => {
      current = undefined;
      throw error;
    });
    const instance = await current;
    return instance.resetting ? instance.resetting.then(() => Instance.get(options)) : instance;
  }

  static async #start(options: BootOptions): Promise<Instance> {
    const instance = new Instance(await boot(options));
    await instance.install();
    return instance;
  }

  private constructor(private readonly booted: Booted) {
    super();
    const { container } = booted;
    this.files = filesOf(container.fs);
    container.on("port", (port, change, url) =>
      this.notePort(port, change === "open" ? { url } : undefined),
    );
    container.on("preview-message", (error) =>
      this.portOwners.get(error.port)?.onPreviewError(error),
    );
    container.on("error", ({ message }) =>
      this.reset(`it reported an error: ${String(message).slice(0, 300).replace(/\.$/, "")}`),
    );
  }

  async spawn(program: Program, { cwd, env, onOutput }: SpawnOptions): Promise<MachineProcess> {
    const { container } = this.booted;
    const process = await (program.type === "supervisor"
      ? container.spawn("node", [`../${SUPERVISOR_FILE}`], { cwd, env })
      : program.type === "job"
        ? container.spawn("jsh", ["-c", program.command], { cwd, env })
        : container.spawn("jsh", { cwd, env, terminal: program.size }));
    void readOutput(process, onOutput);
    const input = process.input.getWriter();
    return {
      exit: process.exit,
      write: (keys) => void input.write(keys),
      resize: (size) => process.resize(size),
      kill: () => process.kill(),
    };
  }

  protected disconnect(): void {
    current = undefined;
    this.booted.destroy();
  }

  protected explainReset(cause = "it or a process in it would not respond"): string {
    return `WebContainer was reset, because ${cause}.`;
  }

  protected resetNotice(why: string): string {
    return `${why} Jobs and terminals have ended, and packages must be installed again. The workspace's files are intact.`;
  }
}

function filesOf(fs: FileSystemAPI): MachineFiles {
  const makeFolder = async (path: string): Promise<void> =>
    void (await fs.mkdir(path, { recursive: true }));
  return {
    // A copy, since the frame's arrays are not instances of the page's Uint8Array.
    read: async (path) => new Uint8Array(await fs.readFile(path)),
    async write(files) {
      const parents = new Set(files.flatMap(({ path }) => foldersAbove(path).slice(-1)));
      await Promise.all([...parents].map(makeFolder));
      await Promise.all(files.map(({ path, bytes }) => fs.writeFile(path, bytes)));
    },
    list: (folder) => fs.readdir(folder),
    makeFolder,
    remove: (path) => fs.rm(path, { recursive: true, force: true }),
  };
}

/** The stream never closes, so this never resolves. */
async function readOutput(
  { output }: WebContainerProcess,
  onText: (text: string) => void,
): Promise<void> {
  const reader = output.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) onText(next.value);
}
