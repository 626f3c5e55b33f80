import { loadFailure } from "../../base/failure";
import { ModelFailure } from "../../models/model";

const RETRY_WAITS_MS = [1000, 2000, 4000];

/** A server that asks for more is better reported than waited for. */
const MAX_RETRY_WAIT_MS = 60_000;

let client: Promise<typeof import("../../models/complete")> | undefined;

export function loadClient(): NonNullable<typeof client> {
  client ??= import("../../models/complete").catch((error: unknown) => {
    client = undefined;
    throw loadFailure(error);
  });
  return client;
}

/** Undefined if another try is of no use. */
export function waitBeforeRetry(error: unknown, retries: number): number | undefined {
  const backOff = RETRY_WAITS_MS[retries];
  if (backOff === undefined || !(error instanceof ModelFailure) || !error.retry) return undefined;
  const wait = Math.max(error.retry.afterMs ?? 0, backOff);
  return wait > MAX_RETRY_WAIT_MS ? undefined : wait;
}
