import crc32 from "crc-32";
import type { FileDetails, FileInfo, FileTimes } from "../system-calls";

type Known = { mode?: number; times: FileTimes };

/** A workspace keeps no times or modes. These are the ones that a run has seen being set. */
export class Details {
  readonly #known = new Map<string, Known>();

  of(path: string, info: FileInfo): FileDetails {
    const { mode = info.folder ? 0o755 : 0o644, times = {} } = this.#known.get(path) ?? {};
    return { ...info, id: (crc32.str(path) >>> 0) + 1, mode, times };
  }

  written(path: string, isNew: boolean): void {
    const now = Date.now();
    if (isNew) this.#known.set(path, { times: { atime: now, birthtime: now } });
    this.change(path, undefined, { mtime: now });
  }

  change(path: string, mode: number | undefined, times: FileTimes): void {
    const old = this.#known.get(path);
    this.#known.set(path, {
      mode: mode ?? old?.mode,
      times: { ...old?.times, ...times, ctime: Date.now() },
    });
  }

  moved(from: string, to: string): void {
    this.#known.set(to, this.#known.get(from) ?? { times: {} });
  }
}
