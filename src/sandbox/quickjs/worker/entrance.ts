// quickjs-emscripten calls the guest through JavaScript, and a stack with JavaScript on it cannot be
// suspended. So these two calls go straight to the wasm, by names that the library does not publish.
import type { Lifetime, QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import { promising, Suspending } from "./call-stack";

type Export = (...pointers: number[]) => number;

interface Inside {
  ctx: Lifetime<number>;
  rt: Lifetime<number>;
  module: Record<"_QTS_Call" | "_QTS_ExecutePendingJob", Export>;
  ffi: Record<"QTS_ResolveException" | "QTS_FreeValuePointer", Export>;
  memory: {
    toPointerArray(handles: QuickJSHandle[]): Lifetime<number>;
    heapValueHandle(pointer: number): QuickJSHandle;
  };
}

/**
 * It pauses first, so that its promise is awaited before the guest runs. Otherwise Firefox logs an
 * uncaught exception when a stop ends the worker.
 */
function suspendable(wasm: Export): Export {
  if (!promising || !Suspending) return wasm;
  const parameters = Array.from({ length: wasm.length }, (_, index) => index);
  const section = (id: number, ...bytes: number[]): number[] => [id, bytes.length, ...bytes];
  const body = [0, 16, 0, ...parameters.flatMap((index) => [32, index]), 16, 1, 11];
  // (module (import "m" "p" (func $pause)) (import "m" "w" (func $wasm (param i32...) (result i32)))
  //   (func (export "r") (param i32...) (result i32) (call $pause) (call $wasm ...)))
  const bytes = Uint8Array.of(
    ...[0, 97, 115, 109, 1, 0, 0, 0],
    ...section(1, 2, 96, 0, 0, 96, parameters.length, ...parameters.map(() => 127), 1, 127),
    ...section(2, 2, 1, 109, 1, 112, 0, 0, 1, 109, 1, 119, 0, 1),
    ...section(3, 1, 1),
    ...section(7, 1, 1, 114, 0, 2),
    ...section(10, 1, body.length, ...body),
  );
  const imports = { m: { p: new Suspending(async () => {}), w: wasm } };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
  return promising(exports.r) as unknown as Export;
}

/** The ways into the guest. Each throws what the guest did. */
export function entrance(context: QuickJSContext) {
  const { ctx, rt, module, ffi, memory } = context as unknown as Inside;
  const [call, executeJobs] = [
    suspendable(module._QTS_Call),
    suspendable(module._QTS_ExecutePendingJob),
  ];

  async function withList(handles: QuickJSHandle[], act: (list: number) => number) {
    const list = memory.toPointerArray(handles);
    const result = await act(list.value);
    list.dispose();
    return result;
  }

  return {
    async call(target: QuickJSHandle, args: QuickJSHandle[]): Promise<number> {
      const result = await withList(args, (list) =>
        call(ctx.value, target.value, context.undefined.value, args.length, list),
      );
      const error = ffi.QTS_ResolveException(ctx.value, result);
      if (!error) return memory.heapValueHandle(result).consume(context.getNumber.bind(context));
      ffi.QTS_FreeValuePointer(ctx.value, result);
      return context.unwrapResult({ error: memory.heapValueHandle(error) });
    },

    async runJobs(most: number): Promise<void> {
      // The list is only room for an answer that is not needed.
      const result = memory.heapValueHandle(
        await withList([context.undefined], (list) => executeJobs(rt.value, most, list)),
      );
      if (context.typeof(result) === "number") result.dispose();
      else context.unwrapResult({ error: result });
    },
  };
}
