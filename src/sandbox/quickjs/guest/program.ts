import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { CODE_FILE } from "../system-calls";
import { call, load } from "./bridge";
import { console, hasPrinted } from "./console";
import { exitCode, process } from "./process";
import { importModule } from "./require";
import { failWith, thrown } from "./uncaught";

const NEVER_SETTLES =
  "Error: This promise can never settle: no timer or host call is left to resolve it.";

/** Promises that top-level statements such as `main();` left behind, with their lines. */
const unsettled = new Map<Promise<unknown>, number>();
let result: { value: unknown } | undefined;

/** What `worker/compile.ts` makes the code call. */
const support = {
  /** The top-level statement that is running. */
  line: 0,
  import: importModule,
  meta: { url: `file://${process.argv[1]}`, filename: process.argv[1], dirname: WORKSPACE_ROOT },
  thrown,
  /** The engine does not report unhandled rejections, so this catches the usual ones. */
  watch(value: unknown): unknown {
    if (!(value instanceof Promise)) return value;
    const { line } = support;
    unsettled.set(value, line);
    value.then(
      () => unsettled.delete(value),
      (error) => failWith(error, line),
    );
    return value;
  },
};

export type ProgramSupport = typeof support;

export function startProgram(): void {
  const program = load(CODE_FILE) as (support: ProgramSupport) => Promise<unknown>;
  program(support).then(
    (value) => {
      result = { value };
    },
    (error) => failWith(error, support.line),
  );
}

export function finishProgram(): void {
  if (!result || unsettled.size > 0) {
    const [line = support.line] = result ? unsettled.values() : [];
    call("fail", NEVER_SETTLES, "", line);
    return;
  }
  if (result.value !== undefined && !hasPrinted()) console.log(result.value);
  call("exit", exitCode(process.exitCode));
}
