import type { ServiceCalls } from "../service-calls";
import type { SystemCalls } from "../system-calls";
import { call } from "./bridge";

/** A system call whose error has the class that it had in the browser. */
export function service<Name extends keyof ServiceCalls>(
  name: Name,
  ...args: Parameters<SystemCalls[Name]>
): ReturnType<SystemCalls[Name]> {
  try {
    return call(name, ...args);
  } catch (error) {
    const { name, message } = error as Error;
    if (name === "TypeError") throw new TypeError(message);
    if (name === "RangeError") throw new RangeError(message);
    throw name === "InvalidCharacterError" ? new DOMException(message, name) : error;
  }
}
