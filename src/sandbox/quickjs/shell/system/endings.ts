// The ways in which a command ends early.

/** Leaves commands that are under way. It is no Error, as nothing that handles those may stop it. */
export class Jump {
  constructor(
    /** "signal" ends a process, and "stop" the whole run. */
    readonly kind: "exit" | "return" | "break" | "continue" | "signal" | "stop",
    /** A status, or how many loops to leave. */
    readonly value: number,
  ) {}
}

export const BROKEN_PIPE = new Jump("signal", 141);
export const TIMED_OUT = new Jump("signal", 143);

/** A failure with a status of its own. Other errors give the tool's usual one. */
export class StatusError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** For what the real program does and this one does not. */
export const unsupported = (what: string, advice = "Use node."): StatusError =>
  new StatusError(`${what} is not supported here. ${advice}`, 2);
