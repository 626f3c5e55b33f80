import {
  type AuthProvider,
  Client,
  isJSONRPCRequest,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
} from "@modelcontextprotocol/client";
import type { ParamHeaders } from "./param-headers";

/** Under the harness's own limit, so that the user gets the more exact message. */
export const ANSWER_MS = 8000;

/** A server that is starting up may take this long over each step of connecting. */
const CONNECT_MS = 30_000;

/** Marks the error that stands in for an answer that never came. */
export const CUT = "The connection was cut.";

/** The client would wait out its time limit for an answer whose stream has ended. */
class Transport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>) {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    // After a real answer, the client drops this one.
    const onRequestStreamEnd = (): void =>
      this.onmessage?.({ jsonrpc: "2.0", id: message.id, error: { code: -32000, message: CUT } });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

/** "auto" asks for 2026-07-28 first. "legacy" speaks only the revisions before it. */
export type Negotiation = "auto" | "legacy";

export class Session {
  readonly client = new Client(
    { name: "fumehood", version: "0.1.0" },
    {
      // Time limits a list of tools, not its number of pages.
      listMaxPages: 0,
      versionNegotiation: { mode: "auto" },
      // Otherwise a server can have a call sent again, by answering that it needs more input.
      inputRequired: { autoFulfill: false },
      // Its warnings quote the server, which may quote a token.
      logger: {},
    },
  );
  readonly ready: Promise<void>;
  #transport?: Transport;
  readonly #work = new Set<Promise<unknown>>();

  constructor(url: URL, authProvider: AuthProvider, negotiation: Negotiation) {
    const connect = (how: Negotiation): Promise<void> => {
      this.#transport = new Transport(url, { authProvider, requestInit: { credentials: "omit" } });
      const prior = how === "legacy" ? { kind: how } : undefined;
      return this.client.connect(this.#transport, { timeout: CONNECT_MS, prior });
    };
    // The SDK falls back by itself if the server or its CORS refuses the question about revisions,
    // but not if an older server fails on it.
    this.ready = connect(negotiation).catch((error: unknown) => {
      if (error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed)
        return connect("legacy");
      throw error;
    });
  }

  /** Whether the server keeps something for it. From 2026-07-28 none does. */
  get hasId(): boolean {
    return this.#transport?.sessionId !== undefined;
  }

  /** Every page. */
  async listTools(signal: AbortSignal, headers?: ParamHeaders): Promise<Tool[]> {
    const options = { signal, headers, timeout: ANSWER_MS, cacheMode: "bypass" } as const;
    return (await this.client.listTools(undefined, options)).tools;
  }

  /** Closing waits for it. */
  track<T>(work: Promise<T>): Promise<T> {
    this.#work.add(work);
    return work.finally(() => this.#work.delete(work));
  }

  /** The specification says 404. The reference server says 400. */
  isLost(error: unknown): boolean {
    if (!(error instanceof SdkHttpError) || !this.hasId) return false;
    return error.status === 404 || (error.status === 400 && /session/i.test(error.message));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#work);
    const giveUp = setTimeout(() => this.client.close(), ANSWER_MS);
    // A server that is not told lets the session expire.
    await this.#transport?.terminateSession().catch(() => {});
    clearTimeout(giveUp);
    await this.client.close();
  }
}
