import type { ServiceCalls } from "../../service-calls";
import type { Handlers } from "../../system-calls";
import { GuestError } from "../guest-error";
import { cryptoCalls } from "./crypto";
import { intlCalls } from "./intl";
import { textCalls } from "./text";
import { zoneCalls } from "./time-zone";
import { urlCalls } from "./url";
import { zlibCalls } from "./zlib";

type Handler = (...args: unknown[]) => unknown;

export function services(memoryBytes: number): Handlers<ServiceCalls> {
  const handlers: Handlers<ServiceCalls> = {
    ...textCalls,
    ...urlCalls,
    ...cryptoCalls,
    ...intlCalls(),
    ...zoneCalls,
    ...zlibCalls(memoryBytes),
    now: () => performance.timeOrigin + performance.now(),
  };
  const entries = Object.entries<Handler>(handlers);
  return Object.fromEntries(
    entries.map(([name, handler]) => [name, passingErrors(handler)]),
  ) as Handlers<ServiceCalls>;
}

/** What the browser throws at bad input is what the guest's code should catch. */
function passingErrors(handler: Handler): Handler {
  return (...args) => {
    try {
      return handler(...args);
    } catch (error) {
      if (error instanceof GuestError) throw error;
      const { name, message } = error as Error;
      throw new GuestError(message, { name });
    }
  };
}
