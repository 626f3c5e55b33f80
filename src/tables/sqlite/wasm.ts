// SQLite's own build, without its JavaScript, which cannot cap memory or start without waiting.

import { Failure, messageOf } from "../../base/failure";
import { addToTable } from "../../base/wasm-table";

const PAGE_BYTES = 64 * 1024;
const INITIAL_PAGES = 128;
const ENOSYS = 52;
const DAY_MS = 86_400_000;

/** The C functions, by their names without `sqlite3_`. A 64-bit result needs `BigInt()`. */
export type Api = Record<
  | `bind_${"blob" | "double" | "int64" | "null" | "text" | `parameter_${"count" | "name"}`}`
  | `column_${"count" | "decltype" | "value" | `${"" | "database_" | "origin_" | "table_"}name`}`
  | `value_${"blob" | "bytes" | "double" | "int64" | "text" | "type"}`
  | `result_${"blob" | "double" | "error" | "int64" | "null" | "text"}`
  | `${"create_function_v2" | "create_window_function" | "aggregate_context" | "user_data"}`
  | `${"open_v2" | "close_v2" | "prepare_v2" | "step" | "reset" | "clear_bindings" | "finalize"}`
  | `${"errmsg" | "errstr" | "extended_errcode" | "error_offset" | "expanded_sql" | "complete"}`
  | `${"changes" | "total_changes" | "last_insert_rowid" | "get_autocommit" | "keyword_check"}`
  | `${"serialize" | "deserialize" | "progress_handler" | "_wasm_db_config_ip"}`
  | `${"create_module" | "declare_vtab"}`
  | `${"initialize" | "malloc" | "free" | "vfs_find" | "vfs_register"}`,
  (...args: (number | bigint)[]) => number
>;

export interface Host {
  memoryBytes: number;
  onOutOfMemory?(): void;
  /** How many milliseconds the clocks are ahead of UTC. */
  offsetAt(time: number): number;
}

type Callback = (...args: never[]) => unknown;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
let compiled: WebAssembly.Module | undefined;
let url = "";

/** A worker calls it first, with the address that `wasm-path.ts` gave the page. */
export function locateSqlite(given: string): void {
  url = given;
}

const notLoaded = (error: unknown) =>
  new Failure("not_loaded", `SQLite did not load. Check the network. (${messageOf(error)})`);

/** Once a worker. A failure is not remembered, so a later try can work. */
export async function compileSqlite(): Promise<WebAssembly.Module> {
  try {
    compiled ??= await WebAssembly.compile(await (await fetch(url)).arrayBuffer());
    return compiled;
  } catch (error) {
    throw notLoaded(error);
  }
}

/** The same, for `node:sqlite`, which cannot wait. Only a worker may do this. */
export function compileSqliteNow(): WebAssembly.Module {
  if (compiled) return compiled;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.send();
    compiled = new WebAssembly.Module(request.response);
    return compiled;
  } catch (error) {
    throw notLoaded(error);
  }
}

/** An instance, and ways into its memory. */
export class Wasm {
  readonly api: Api;
  /** Two pointers' room, for what a call gives back beside its result. */
  readonly out: number;
  readonly #memory: WebAssembly.Memory;
  readonly #table: WebAssembly.Table;
  bytes: Uint8Array<ArrayBuffer>;
  view: DataView;

  constructor(module: WebAssembly.Module, host: Host) {
    const maximum = Math.floor(host.memoryBytes / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum });
    this.#memory = memory;
    this.bytes = new Uint8Array(memory.buffer);
    this.view = new DataView(memory.buffer);
    const given: WebAssembly.ModuleImports = {
      memory,
      emscripten_date_now: Date.now,
      emscripten_get_now: () => performance.now(),
      emscripten_resize_heap: (size: number) => {
        const hasGrown = this.#grow(Math.ceil((size >>> 0) / PAGE_BYTES), maximum);
        if (!hasGrown) host.onOutOfMemory?.();
        return hasGrown;
      },
      // The memory is new, so their results are already zero.
      environ_sizes_get: () => 0,
      environ_get: () => 0,
      _localtime_js: (seconds: bigint, result: number) => {
        const time = Number(seconds) * 1000;
        this.#putTime(result, new Date(time + host.offsetAt(time)));
      },
    };
    // Files are reached through `vfs.ts` alone.
    const imports: WebAssembly.Imports = { env: {}, wasi_snapshot_preview1: {} };
    for (const { module: from, name } of WebAssembly.Module.imports(module))
      Object(imports[from])[name] = given[name] ?? (() => (from === "env" ? -ENOSYS : ENOSYS));
    const { exports } = new WebAssembly.Instance(module, imports);
    (exports.__wasm_call_ctors as () => void)();
    this.#table = exports.__indirect_function_table as WebAssembly.Table;
    const own = Object.entries(exports).filter(([name]) => name.startsWith("sqlite3_"));
    this.api = Object.fromEntries(own.map(([name, value]) => [name.slice(8), value])) as Api;
    this.api.initialize();
    this.out = this.allocate(16);
  }

  #grow(needed: number, maximum: number): boolean {
    if (needed > maximum) return false;
    const present = this.bytes.length / PAGE_BYTES;
    this.#memory.grow(Math.min(maximum, Math.max(needed, Math.ceil(present * 1.5))) - present);
    this.bytes = new Uint8Array(this.#memory.buffer);
    this.view = new DataView(this.#memory.buffer);
    return true;
  }

  /** Fills a `struct tm`. */
  #putTime(result: number, date: Date): void {
    const clock = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
    const day = [date.getUTCDate(), date.getUTCMonth(), date.getUTCFullYear() - 1900];
    const ofYear = Math.floor((+date - Date.UTC(date.getUTCFullYear(), 0)) / DAY_MS);
    for (const [index, field] of [...clock, ...day, date.getUTCDay(), ofYear].entries())
      this.setInt(result + 4 * index, field);
  }

  int = (pointer: number): number => this.view.getInt32(pointer, true);
  setInt = (pointer: number, value: number): void => this.view.setInt32(pointer, value, true);

  /** Filled with zeros. */
  allocate(size: number): number {
    const pointer = this.api.malloc(size);
    if (pointer === 0) throw new Error("out of memory");
    this.bytes.fill(0, pointer, pointer + size);
    return pointer;
  }

  /** A copy, followed by a zero, that the caller frees. */
  put(data: string | Uint8Array): [pointer: number, length: number] {
    const bytes = typeof data === "string" ? encoder.encode(data) : data;
    const pointer = this.allocate(bytes.length + 1);
    this.bytes.set(bytes, pointer);
    return [pointer, bytes.length];
  }

  lend<Result>(data: string | Uint8Array, use: (pointer: number, length: number) => Result) {
    const [pointer, length] = this.put(data);
    try {
      return use(pointer, length);
    } finally {
      this.api.free(pointer);
    }
  }

  text(pointer: number, length = this.bytes.indexOf(0, pointer) - pointer): string {
    return decoder.decode(this.bytes.subarray(pointer, pointer + length));
  }

  /** A C pointer to the function. A `signature` is its result and parameters: i, j for 64 bits, or v. */
  pointerTo(signature: string, callback: Callback): number {
    const [result = [], ...parameters] = [...signature].map((type) =>
      type === "v" ? [] : [type === "j" ? 126 : 127],
    );
    const type = [1, 96, parameters.length, ...parameters.flat(), result.length, ...result];
    // Only wasm can go in a table: (module (import "m" "f" (func $f ...)) (export "f" (func $f)))
    const adapter = Uint8Array.of(
      ...[0, 97, 115, 109, 1, 0, 0, 0],
      ...[1, type.length, ...type],
      ...[2, 7, 1, 1, 109, 1, 102, 0, 0],
      ...[7, 5, 1, 1, 102, 0, 0],
    );
    const instance = new WebAssembly.Instance(new WebAssembly.Module(adapter), {
      m: { f: callback },
    });
    return addToTable(this.#table, instance.exports.f);
  }
}
