import { call } from "./bridge";
import { format } from "./format";
import { emit, exit, hasExited } from "./process-events";

let lastThrown: { value: unknown; stack: unknown } | undefined;

/** Only errors carry a stack, so compiled code passes what it throws through here. */
export function thrown(value: unknown): unknown {
  if (!(value instanceof Error)) lastThrown = { value, stack: new Error().stack };
  return value;
}

/** Ends the run, unless the code listens for this. `place` is a frame to add to the stack. */
export function failWith(value: unknown, place = "", origin = "uncaughtException"): void {
  if (hasExited()) return;
  try {
    if (!emit("uncaughtException", value, origin)) exitWith(1, ...explain(value, place));
  } catch (error) {
    if (!hasExited()) exitWith(7, ...explain(error, ""));
  }
}

export function onUnhandledRejection(reason: unknown, promise: unknown): void {
  if (!emit("unhandledRejection", reason, promise)) failWith(reason, "", "unhandledRejection");
}

export function exitWith(code: number, description: string, stack: string): void {
  call("report", description, stack);
  exit(code);
}

function explain(value: unknown, place: string): [description: string, stack: string] {
  if (value instanceof Error) {
    const cause = value.cause === undefined ? "" : `\n  Caused by: ${describe(value.cause)}`;
    return [describe(value) + cause, withPlace(value.stack, place)];
  }
  const stack = lastThrown?.value === value ? lastThrown?.stack : "";
  return [`Uncaught ${describe(value)}`, withPlace(stack, place)];
}

/** A frame of the same code is the better clue. */
function withPlace(stack: unknown, place: string): string {
  const file = place.slice("    at ".length, place.lastIndexOf(":"));
  return String(stack).includes(file) ? String(stack) : `${stack}\n${place}`;
}

function describe(value: unknown): string {
  return value instanceof Error ? `${value.name}: ${value.message}` : format(value);
}
