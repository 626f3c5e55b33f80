/** An error whose message is written for the user or the model, with a code for programs. */
export class Failure extends Error {
  override readonly name: string = "Failure";

  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string {
  return error instanceof Failure ? error.code : "unexpected";
}

/** For a part of Fumehood that loads on first use, and did not. */
export function loadFailure(cause?: unknown): Failure {
  const message =
    "A part of Fumehood did not load. Check the network, then reload or update the page.";
  return new Failure("not_loaded", message, { cause });
}

/** For the `catch` of a dynamic import. */
export function failedToLoad(cause: unknown): never {
  throw loadFailure(cause);
}

/** A gateway's error page, which some servers quote, tells a reader nothing. */
export const withoutWebPage = (said: string): string =>
  said.replace(/<(!doctype html|html|head|body)[\s>].*/is, "(a web page)");
