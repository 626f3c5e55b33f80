import { type Bytes, type Data, encode } from "./bytes";
import { TIMED_OUT } from "./endings";
import type { Files } from "./files";
import type { Limits } from "./limits";
import { Input, type Output } from "./streams";

const DEVICE_BYTES = 16 * 1024;
const DESCRIPTORS = new Map([
  ["/dev/stdin", 0],
  ["/dev/stdout", 1],
  ["/dev/stderr", 2],
]);
const SOURCES = new Map<string, () => Bytes | undefined>([
  ["/dev/null", () => undefined],
  ["/dev/zero", () => new Uint8Array(DEVICE_BYTES)],
  ["/dev/random", () => crypto.getRandomValues(new Uint8Array(DEVICE_BYTES))],
  ["/dev/urandom", () => crypto.getRandomValues(new Uint8Array(DEVICE_BYTES))],
]);

const descriptorOf = (name: string): number | undefined =>
  /^\/dev\/fd\/\d+$/.test(name) ? Number(name.split("/").at(-1)) : DESCRIPTORS.get(name);

export const isDevice = (name: string): boolean =>
  SOURCES.has(name) || descriptorOf(name) !== undefined;

/** What a command inherits, apart from variables: a folder, open streams and a deadline. */
export class Process {
  constructor(
    readonly limits: Limits,
    public files: Files,
    readonly streams: Map<number, Input | Output>,
    /** Set by `timeout`, on the clock of `performance.now`. */
    public deadline?: number,
  ) {}

  fork(): Process {
    return new Process(this.limits, this.files, new Map(this.streams), this.deadline);
  }

  /** Throws if the process must end. */
  check(): void {
    this.limits.check();
    if (this.deadline !== undefined && performance.now() >= this.deadline) throw TIMED_OUT;
  }

  /** Calls `act` once the deadline, if there is one, has surely passed. Gives the timer. */
  atDeadline(act: () => void): ReturnType<typeof setTimeout> | undefined {
    if (this.deadline === undefined) return undefined;
    return setTimeout(act, Math.ceil(this.deadline - performance.now()) + 1);
  }

  input(descriptor = 0): Input {
    const stream = this.streams.get(descriptor);
    if (!(stream instanceof Input)) throw new Error(`${descriptor}: Bad file descriptor`);
    return stream;
  }

  output(descriptor = 1): Output {
    const stream = this.streams.get(descriptor);
    if (!stream || stream instanceof Input) throw new Error(`${descriptor}: Bad file descriptor`);
    return stream;
  }

  /** For a program that cannot wait, and may or may not read. */
  async fetchInputs(): Promise<void> {
    for (const stream of this.streams.values()) if (stream instanceof Input) await stream.fetch();
  }

  complain(message: string): void {
    if (this.streams.has(2)) this.output(2).write(encode(`${message}\n`));
  }

  inputOf(data: Data): Input {
    return Input.of(this.limits, encode(data));
  }

  open(name: string): Input {
    const [descriptor, source] = [descriptorOf(name), SOURCES.get(name)];
    if (descriptor !== undefined) return this.input(descriptor);
    if (source) {
      const input = new Input(this.limits, async () => {
        this.check();
        return source();
      });
      return Object.assign(input, { isAbsent: name === "/dev/null" });
    }
    const bytes = this.files.read(name);
    return Object.assign(this.inputOf(bytes), { size: bytes.length });
  }

  create(name: string, flag: "w" | "a" = "w"): Output {
    const descriptor = descriptorOf(name);
    if (descriptor !== undefined) return this.output(descriptor);
    if (SOURCES.has(name)) return { write() {} };
    const { files } = this;
    files.write(name, new Uint8Array(), flag);
    return { file: files.resolve(name), write: (bytes) => files.write(name, bytes, "a") };
  }
}
