import { loadBuffer, type Options, type OptionsOrEncoding } from "./fs-arguments";
import { operations } from "./fs-operations";
import type streams from "./modules/internal/fs-streams";

declare function require(name: "node:internal/fs-streams"): typeof streams;
declare function require(name: "node:readline"): typeof import("node:readline");

const DEFAULT_READ_BYTES = 16 * 1024;

export const loadStreams = () => require("node:internal/fs-streams");

export class FileHandle {
  constructor(public fd: number) {}

  async read(...args: unknown[]): Promise<{ bytesRead: number; buffer: unknown }> {
    const [first] = args as [{ buffer?: unknown }?];
    const [buffer = loadBuffer().alloc(DEFAULT_READ_BYTES), ...range] = ArrayBuffer.isView(first)
      ? args
      : [first?.buffer, first];
    return { bytesRead: operations.read(this.fd, buffer, ...range), buffer };
  }

  async write(buffer: unknown, ...rest: unknown[]): Promise<object> {
    return { bytesWritten: operations.write(this.fd, buffer, ...rest), buffer };
  }

  async readFile(options?: OptionsOrEncoding): Promise<string | Uint8Array> {
    return operations.readFile(this.fd, options);
  }

  async writeFile(data: unknown, options?: OptionsOrEncoding): Promise<void> {
    operations.writeFile(this.fd, data, options);
  }

  async appendFile(data: unknown, options?: OptionsOrEncoding): Promise<void> {
    operations.appendFile(this.fd, data, options);
  }

  async stat(options?: Options): Promise<object> {
    return operations.fstat(this.fd, options);
  }

  async truncate(length?: number): Promise<void> {
    operations.ftruncate(this.fd, length);
  }

  async sync(): Promise<void> {
    operations.fsync(this.fd);
  }

  async close(): Promise<void> {
    if (this.fd >= 0) operations.close(this.fd);
    this.fd = -1;
  }

  createReadStream(options?: object) {
    return new (loadStreams().ReadStream)(undefined, { ...options, fd: this });
  }

  createWriteStream(options?: object) {
    return new (loadStreams().WriteStream)(undefined, { ...options, fd: this });
  }

  readLines(options?: object): object {
    return require("node:readline").createInterface({ input: this.createReadStream(options) });
  }
}
