// What the NATS client throws, in words for the user.

import { JetStreamApiError } from "@nats-io/jetstream";
import {
  AuthorizationError,
  PermissionViolationError,
  UserAuthenticationExpiredError,
} from "@nats-io/nats-core";
import { Failure, messageOf } from "../base/failure";
import { safariRemedy } from "../base/loopback";

/** JetStream's codes. */
const WRONG_SEQUENCE = [10071, 10164];
const NO_ROOM = [10002, 10023, 10047];
const NOT_STORED = 10077;
const NO_JETSTREAM = [10039, 10076];

export const readOnly = (): Failure =>
  new Failure(
    "read_only",
    "These credentials can only read. Fork the conversation to go on with it.",
  );

export const overtaken = (): Failure =>
  new Failure("overtaken", "Another device has taken this conversation over.");

/** Whatever is not known to be for good is "cut_off", and worth another try. */
export function failureOf(error: unknown, server: URL): Failure {
  if (error instanceof Failure) return error;
  const { host } = server;
  const causes = [error, (error as Error | undefined)?.cause];
  const is = (kind: abstract new (...given: never[]) => Error): boolean =>
    causes.some((each) => each instanceof kind);
  const code = causes.find((each) => each instanceof JetStreamApiError)?.code ?? 0;
  const fail = (name: string, message: string): Failure =>
    new Failure(name, message, { cause: error });

  if (is(AuthorizationError) || is(UserAuthenticationExpiredError))
    return fail("bad_credentials", `${host} did not accept these credentials.`);
  if (is(PermissionViolationError)) return readOnly();
  if (WRONG_SEQUENCE.includes(code)) return overtaken();
  if (NO_ROOM.includes(code) || code === NOT_STORED)
    return fail(
      "server_full",
      `${host} has no room (${messageOf(error)}). Unshare a conversation, or give the server more storage.`,
    );
  if (NO_JETSTREAM.includes(code))
    return fail("no_jetstream", `${host} does not have JetStream on for this account.`);
  return fail("cut_off", `${host} cannot be reached. ${safariRemedy(server) ?? ""}`.trim());
}
