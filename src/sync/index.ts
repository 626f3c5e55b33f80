import { Failure, loadFailure } from "../base/failure";
import type { NatsOptions, Sync } from "./api";

const MAX_NAME_LENGTH = 60;

function isAddress(text: unknown): boolean {
  if (typeof text !== "string" || !URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^wss?:$/.test(protocol) && !username && !password;
}

/** Shares conversations through NATS JetStream. Its code loads when a playground opens with it. */
export function nats(options: NatsOptions): Sync {
  const refuse = (message: string): Failure => new Failure("bad_option", `nats(): ${message}`);
  const servers = [options?.servers].flat();
  if (servers.length === 0 || !servers.every(isAddress))
    throw refuse(
      '`servers` takes ws or wss addresses with no password, such as "wss://example.com".',
    );
  const { user, password, token, creds, name = "Someone" } = options;
  for (const [key, value] of Object.entries({ user, password, token, creds, name }))
    if (value !== undefined && typeof value !== "string") throw refuse(`\`${key}\` must be text.`);
  if (name.trim() === "" || name.length > MAX_NAME_LENGTH)
    throw refuse(`\`name\` takes 1 to ${MAX_NAME_LENGTH} characters.`);

  const checked = { servers, user, password, token, creds, name: name.trim() };
  return {
    servers,
    connector: {
      async open(...given) {
        const { NatsSharing } = await import("./sharing").catch((cause: unknown) => {
          throw loadFailure(cause);
        });
        return new NatsSharing(checked, ...given);
      },
    },
  };
}
