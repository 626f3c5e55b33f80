import crc32 from "crc-32";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { CaptureTask, RestoreTask } from "../../heap-tasks";
import type { Ending } from "../protocol";
import { builtins } from "./builtins";
import type { Engine } from "./engine";
import { execute } from "./execute";
import { PAGE_WORDS } from "./heap";
import { pack, unpack } from "./packs";
import type { Run } from "./run";
import { childRunner } from "./run-command";
import { type Difference, readDifference } from "./start-heap";

let sourcesSum: number | undefined;

/** The instance that holds what a sandbox's code declared. */
export class Variables {
  #engine: Engine | undefined;
  /** Its memory at the last capture or restore. */
  #known: Difference | undefined;

  /** The memory that they take, or 0 if there are none. */
  get bytes(): number {
    return (
      (this.#engine?.memory.buffer.byteLength ?? 0) +
      4 * PAGE_WORDS * (this.#known?.pages.size ?? 0)
    );
  }

  async run(run: Run, code: string, heap?: Difference): Promise<Ending> {
    const argv = [`${WORKSPACE_ROOT}/[code]`];
    const { exitCode, engine } = await execute(
      run,
      {
        code,
        echo: "if_silent",
        argv,
        env: {},
        cwd: WORKSPACE_ROOT,
        heap,
        runChild: childRunner(run),
      },
      this.#engine,
    );
    this.#engine = engine;
    if (!engine) this.#known = undefined;
    return { exitCode };
  }

  async capture({ capture: id, whole }: CaptureTask, wasmSum: number): Promise<Ending> {
    try {
      this.#known = this.#engine && readDifference(this.#engine.memory, this.#known);
      const image = this.#known && (await pack(this.#known, { id, whole, build: build(wasmSum) }));
      return { exitCode: 0, image };
    } catch {
      // As when there is no memory for the copy. The variables themselves are unharmed.
      this.#known = undefined;
      return { exitCode: 1 };
    }
  }

  /** Ends with an empty run: code that broke the runtime would otherwise break every later one. */
  async restore(run: Run, { restore: id, packs }: RestoreTask, wasmSum: number): Promise<Ending> {
    this.#engine = this.#known = undefined;
    this.#known = await unpack(id, packs, build(wasmSum)).catch(() => undefined);
    return this.#known ? this.run(run, "", this.#known) : { exitCode: 1 };
  }
}

/** What a heap depends on, besides the starting heap. A built worker's name has a hash of its code. */
function build(wasmSum: number): string {
  sourcesSum ??= crc32.bstr([...builtins.values()].join());
  return [wasmSum, sourcesSum, import.meta.url.split("/").at(-1)].join();
}
