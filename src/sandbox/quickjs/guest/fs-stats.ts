import type { FileDetails, FileInfo } from "../system-calls";
import { withCode } from "./errors";
import { constants } from "./fs-arguments";

const NO_TIME =
  "A workspace does not keep the times of files, so this one is unknown. Go by names or contents.";

class Entry {
  readonly #folder: boolean;

  constructor({ folder }: FileInfo) {
    this.#folder = folder;
  }

  isFile(): boolean {
    return !this.#folder;
  }

  isDirectory(): boolean {
    return this.#folder;
  }
}

for (const kind of ["SymbolicLink", "BlockDevice", "CharacterDevice", "FIFO", "Socket"]) {
  Object.defineProperty(Entry.prototype, `is${kind}`, { value: () => false });
}

/** Fails when it is used, but not when it is passed on, as packages copy every field. */
class UnknownTime {
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return "<unknown: a workspace keeps no times>";
  }
}

for (const name of Reflect.ownKeys(Date.prototype)) {
  if (name === "constructor") continue;
  Object.defineProperty(UnknownTime.prototype, name, {
    value() {
      throw withCode(new Error(NO_TIME), "ERR_NOT_IN_SANDBOX");
    },
  });
}

export class Stats extends Entry {
  constructor(info: FileDetails, bigint = false) {
    super(info);
    const { folder, size, id, mode, times } = info;
    const number = (value: number) => (bigint ? BigInt(Math.floor(value)) : value);
    const numbers = {
      dev: 1,
      mode: mode | (folder ? constants.S_IFDIR : constants.S_IFREG),
      ...{ nlink: 1, uid: 1000, gid: 1000, rdev: 0, blksize: 4096, ino: id, size },
      blocks: 8 * Math.ceil(size / 4096),
    };
    const self = this as Record<string, unknown>;
    for (const [name, value] of Object.entries(numbers)) self[name] = number(value);
    for (const name of ["atime", "mtime", "ctime", "birthtime"] as const) {
      const time = times[name];
      self[`${name}Ms`] = time === undefined ? new UnknownTime() : number(time);
      self[name] = time === undefined ? new UnknownTime() : new Date(time);
    }
  }
}

export class Dirent extends Entry {
  constructor(
    info: FileInfo,
    readonly name: string,
    readonly parentPath: string,
  ) {
    super(info);
  }

  /** The older name. */
  get path(): string {
    return this.parentPath;
  }
}
