// quickjs-emscripten calls the guest through JavaScript, and a stack with JavaScript on it cannot be
// suspended. So these two calls go straight to the wasm, by names that the library does not publish.
import type { Lifetime, QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import { promising } from "./call-stack";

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

/** The ways into the guest. Each throws what the guest did. */
export function entrance(context: QuickJSContext) {
  const { ctx, rt, module, ffi, memory } = context as unknown as Inside;
  const [call, executeJobs] = [module._QTS_Call, module._QTS_ExecutePendingJob].map(
    (wasm) => promising?.(wasm) ?? wasm,
  ) as [Export, Export];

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
