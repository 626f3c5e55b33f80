// The public interface of sharing. Whatever is added here is supported for good.
import type { Connector } from "../storage/sharing";

export interface NatsOptions {
  /** WebSocket addresses, such as "wss://nats.example.com". */
  servers: string | string[];
  user?: string;
  password?: string;
  token?: string;
  /** The text of a `.creds` file. */
  creds?: string;
  /** Who others see. Nothing checks it. */
  name?: string;
}

/** A server that shares conversations. */
export interface Sync {
  readonly servers: readonly string[];
  /** @internal */
  readonly connector: Connector;
}
