// The real jq. jq-wasm's own interface trims the output and has no files or environment, so this
// calls the program's `main` and answers its system calls. Their names in the wasm are single
// letters, which is why the version is pinned.
import { loadJq } from "jq-wasm";
import { messageOf } from "../../../../base/failure";
import { type Bytes, decode, encode } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { StatusError } from "../system/endings";

import { dayOfYear } from "../time/format";
import { scanTime } from "../time/scan";
import { zoneOf } from "../time/zones";

/** The arguments go on the program's stack. */
const MAX_ARGUMENT_BYTES = 512 * 1024;
const [EISDIR, ENOENT] = [31, 44];

interface Program {
  memory: WebAssembly.Memory;
  main(count: number, pointers: number): number;
  reserve(bytes: number): number;
}

class Exit {
  constructor(readonly status: number) {}
}

function systemCalls(call: Call, program: () => Program, given: WebAssembly.ModuleImports) {
  const { process } = call;
  const heap = () => new Uint8Array(program().memory.buffer);
  const view = () => new DataView(program().memory.buffer);
  const textAt = (start: number) => decode(heap().subarray(start, heap().indexOf(0, start)));
  const env = Object.entries(call.env).map(([name, value]) => encode(`${name}=${value}\0`));
  /** What is left of each open file. */
  const open = new Map<number, Bytes>();
  let lastDescriptor = 2;

  /** Hands each of the buffers to `move`, and reports how many bytes it moved. */
  function transfer(
    list: number,
    count: number,
    result: number,
    move: (buffer: Uint8Array) => number,
  ) {
    let total = 0;
    for (let at = list; at < list + count * 8; at += 8) {
      const start = view().getUint32(at, true);
      total += move(heap().subarray(start, start + view().getUint32(at + 4, true)));
    }
    view().setUint32(result, total, true);
    return 0;
  }
  function openFile(_folder: number, path: number): number {
    const name = textAt(path);
    if (call.files.isFolder(name)) return -EISDIR;
    if (call.lacks(name)) return -ENOENT;
    open.set(++lastDescriptor, call.open(name).take());
    return lastDescriptor;
  }
  const read = (descriptor: number, ...buffers: [number, number, number]) =>
    transfer(...buffers, (buffer) => {
      const rest = open.get(descriptor) ?? call.open().take();
      const piece = rest.subarray(0, buffer.length);
      buffer.set(piece);
      open.set(descriptor, rest.subarray(piece.length));
      return piece.length;
    });
  const write = (descriptor: number, ...buffers: [number, number, number]) =>
    transfer(...buffers, (buffer) => {
      process.check();
      if (buffer.length > 0) process.output(descriptor).write(new Uint8Array(buffer));
      return buffer.length;
    });
  function statFile(_descriptor: number, result: number): number {
    heap().fill(0, result, result + 8);
    return 0;
  }
  function sizeEnvironment(count: number, size: number): number {
    view().setUint32(count, env.length, true);
    view().setUint32(
      size,
      env.reduce((sum, { length }) => sum + length, 0),
      true,
    );
    return 0;
  }
  function copyEnvironment(pointers: number, start: number): number {
    putStrings(program(), env, pointers, start);
    return 0;
  }
  /** Fills a `struct tm`. */
  function putTime(result: number, reading: number, offset = 0): void {
    const date = new Date(reading);
    const clock = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
    const day = [date.getUTCDate(), date.getUTCMonth(), date.getUTCFullYear() - 1900];
    const fields = [...clock, ...day, date.getUTCDay(), dayOfYear(date), 0, offset / 1000];
    new Int32Array(program().memory.buffer, result, fields.length).set(fields);
  }
  /** The build's own ignores TZ. */
  function localTime(seconds: bigint, result: number): void {
    const time = Number(seconds) * 1000;
    const offset = zoneOf(call.env.TZ).offset(time);
    putTime(result, time + offset, offset);
  }
  /** The build's own misreads 12 PM, and any hour that the browser's zone skips. */
  function readTime(start: number, template: number, result: number): number {
    const text = textAt(start);
    const found = scanTime(text, textAt(template));
    if (!found) return 0;
    putTime(result, found.reading);
    return start + encode(text.slice(0, found.length)).length;
  }
  function exit(status: number): never {
    throw new Exit(status);
  }
  function grow(bytes: number): boolean {
    if (bytes >>> 0 <= process.limits.memoryBytes && (given.k as typeof grow)(bytes)) return true;
    throw new StatusError("the memory that jq may use is exceeded. Use --stream, or node.", 2);
  }
  return {
    f: openFile,
    h: read,
    d: write,
    c: () => 0,
    D: statFile,
    l: sizeEnvironment,
    j: copyEnvironment,
    s: localTime,
    w: readTime,
    b: exit,
    k: grow,
  };
}

function putStrings({ memory }: Program, strings: Bytes[], pointers: number, start: number): void {
  let at = start;
  for (const [index, bytes] of strings.entries()) {
    new DataView(memory.buffer).setUint32(pointers + index * 4, at, true);
    new Uint8Array(memory.buffer).set(bytes, at);
    at += bytes.length;
  }
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Once a worker. A failure is not remembered, so a later try can work. */
function compile(url: string): Promise<WebAssembly.Module> {
  compiled ??= fetch(url)
    .then(async (response) => WebAssembly.compile(await response.arrayBuffer()))
    .catch((error) => {
      compiled = undefined;
      throw new Error(`it did not load. Check the network. (${messageOf(error)})`);
    });
  return compiled;
}

export const jq: Tool = async (call) => {
  call.failure = 2;
  const args = ["jq", ...call.args].map((arg) => encode(`${arg}\0`));
  const size = args.reduce((sum, { length }) => sum + length, 0);
  if (size + args.length * 4 > MAX_ARGUMENT_BYTES)
    throw new Error("Argument list too long. Use --slurpfile or --rawfile.");
  const module = await compile(call.caller.machine.run.job.urls.jq);
  await call.process.fetchInputs();

  // jq keeps its options in globals, so each run has a new instance.
  let program!: Program;
  await loadJq({
    async instantiateWasm({ a: given = {} }, onSuccess) {
      const imports = { a: { ...given, ...systemCalls(call, () => program, given) } };
      const instance = await WebAssembly.instantiate(module, imports);
      const { F: memory, H: main, K: reserve } = instance.exports;
      program = { memory, main, reserve } as Program;
      onSuccess(instance, module);
    },
  });
  const pointers = program.reserve(args.length * 4 + 4);
  putStrings(program, args, pointers, program.reserve(size));
  try {
    call.status = program.main(args.length, pointers);
  } catch (error) {
    if (!(error instanceof Exit)) throw error;
    call.status = error.status & 255;
  }
};
