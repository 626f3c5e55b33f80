import { call } from "./bridge";
import { format } from "./format";

let lastThrown: { value: unknown; stack: unknown } | undefined;

/** Only errors carry a stack, so compiled code passes what it throws through here. */
export function thrown(value: unknown): unknown {
  if (!(value instanceof Error)) lastThrown = { value, stack: new Error().stack };
  return value;
}

/** Ends the run. `line` is the top-level statement to blame if there is no better clue. */
export function failWith(value: unknown, line = 0): void {
  if (value instanceof Error) {
    const cause = value.cause === undefined ? "" : `\n  Caused by: ${describe(value.cause)}`;
    call("fail", describe(value) + cause, String(value.stack), line);
  } else {
    const stack = lastThrown?.value === value ? lastThrown?.stack : "";
    call("fail", `Uncaught ${describe(value)}`, String(stack), line);
  }
}

function describe(value: unknown): string {
  return value instanceof Error ? `${value.name}: ${value.message}` : format(value);
}
