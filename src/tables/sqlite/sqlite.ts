import { messageOf } from "../../base/failure";
import {
  Connection,
  type Instance,
  type Opening,
  type Phase,
  type SqlFunction,
} from "./connection";
import { readValue, returnValue } from "./values";
import { registerVfs } from "./vfs";
import { type Host, Wasm } from "./wasm";

/** One instance. Its connections share their files and locks. */
export class Sqlite implements Instance {
  readonly wasm: Wasm;
  active!: Connection;
  readonly functions: SqlFunction[] = [];
  readonly callbacks: Instance["callbacks"];

  constructor(module: WebAssembly.Module, host: Omit<Host, "offsetAt">) {
    const offsetAt = (time: number) =>
      this.active.opening.offsetAt?.(time) ?? -60_000 * new Date(time).getTimezoneOffset();
    const wasm = new Wasm(module, { ...host, offsetAt });
    this.wasm = wasm;
    registerVfs(wasm, () => this.active);
    const callback = (phase: Phase, signature: string) =>
      wasm.pointerTo(signature, (context: number, count = 0, values = 0) =>
        this.#callFunction(phase, context, count, values),
      );
    this.callbacks = {
      call: callback("call", "viii"),
      step: callback("step", "viii"),
      inverse: callback("inverse", "viii"),
      value: callback("value", "vi"),
      final: callback("final", "vi"),
      progress: wasm.pointerTo("ii", () => this.active.opening.shouldInterrupt?.()),
    };
  }

  open(path: string, opening: Opening): Connection {
    return new Connection(this, path, opening);
  }

  /** Whether the text ends with a whole statement. */
  isComplete(sql: string): boolean {
    return this.wasm.lend(sql, (text) => this.wasm.api.complete(text)) !== 0;
  }

  isKeyword(word: string): boolean {
    return this.wasm.lend(word, this.wasm.api.keyword_check) !== 0;
  }

  #callFunction(phase: Phase, context: number, count: number, values: number): void {
    const { wasm, active } = this;
    const { api } = wasm;
    try {
      const args = Array.from({ length: count }, (_, index) =>
        readValue(wasm, wasm.int(values + 4 * index)),
      );
      const group = phase === "call" ? 0 : api.aggregate_context(context, 1);
      const result = this.functions[api.user_data(context)]?.(phase, args, group) ?? null;
      if (phase !== "step" && phase !== "inverse") returnValue(wasm, context, result);
    } catch (error) {
      wasm.lend(messageOf(error), (text, length) => api.result_error(context, text, length));
    } finally {
      // The function may have used another connection.
      this.active = active;
    }
  }
}
