// The connection to NATS, which is made again whenever it is lost. It knows nothing of conversations.
import {
  type JetStreamClient,
  type JetStreamManager,
  jetstream,
  jetstreamManager,
  type MsgRequest,
  type NextMsgRequest,
  type SeqMsgRequest,
} from "@nats-io/jetstream";
import {
  credsAuthenticator,
  type Msg,
  type NatsConnection,
  RequestError,
  type Subscription,
  wsconnect,
} from "@nats-io/nats-core";
import { pause } from "../base/abort";
import { Failure } from "../base/failure";
import { Listeners } from "../base/listeners";
import type { ServerState } from "../storage/sharing";
import type { NatsOptions } from "./api";
import { failureOf } from "./failures";
import { askForEach, consume, type Stored } from "./reading";
import { openSocket } from "./socket";
import { ensureStreams, READERS_API, SUBJECTS, streamOf } from "./streams";

export type Login = NatsOptions & { servers: string[]; name: string };

const ANSWER_MS = 5000;
const RETRY_MS = 250;
const RECONNECT_MS = { usual: 1000, refused: 60_000 };
/** A cluster takes 5 to 6 s to choose a new leader. */
export const PATIENCE_MS = 20_000;

interface Link {
  connection: NatsConnection;
  client: JetStreamClient;
  manager: JetStreamManager;
}

async function linkOver(connection: NatsConnection, apiPrefix = "$JS.API"): Promise<Link> {
  const options = { timeout: ANSWER_MS, checkAPI: false, apiPrefix };
  const manager = await jetstreamManager(connection, options);
  return { connection, client: jetstream(connection, options), manager };
}

export class Server {
  state: ServerState = { kind: "connecting" };
  /** Tells this server and account from any other. */
  identity: string | undefined;
  /** When the connection last came back. */
  returnedAt = Number.NEGATIVE_INFINITY;
  readonly onChange = new Listeners();
  readonly #closing = new AbortController();
  readonly #wanted = new Map<
    (connection: NatsConnection) => Subscription,
    Subscription | undefined
  >();
  readonly #address: URL;
  #link: Link | undefined;

  constructor(private readonly login: Login) {
    this.#address = new URL(login.servers[0] as string);
    void this.#stayConnected();
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** Waits for the first try, if that is still under way. */
  async check(): Promise<{ canWrite: boolean }> {
    while (this.state.kind === "connecting") await this.#nextChange();
    if (this.state.kind === "failed") throw this.state.problem;
    return { canWrite: this.state.canWrite };
  }

  /** Tries `work` again while the server cannot be reached, for up to `ms`. */
  async persist<T>(ms: number, work: () => Promise<T>): Promise<T> {
    const deadline = performance.now() + ms;
    for (;;) {
      try {
        return await work();
      } catch (error) {
        const mayPass = error instanceof Failure && error.code === "cut_off";
        if (!mayPass || performance.now() > deadline || this.closing.aborted) throw error;
        await pause(RETRY_MS, this.closing);
      }
    }
  }

  /** Gives its position. With `after`, only if that is the last position of the subject, or 0 for none. */
  put(subject: string, data: Uint8Array, after?: number): Promise<number> {
    const expect = after === undefined ? undefined : { lastSubjectSequence: after };
    return this.#use(async ({ client }) => (await client.publish(subject, data, { expect })).seq);
  }

  last(subject: string): Promise<Stored | undefined> {
    return this.#get(subject, { last_by_subj: subject });
  }

  next(subject: string, after: number): Promise<Stored | undefined> {
    return this.#get(subject, { seq: after + 1, next_by_subj: subject });
  }

  /** All that is stored past a position. */
  async read(subject: string, after: number): Promise<Stored[]> {
    const { canWrite } = await this.check();
    if (canWrite) return this.#use(({ client }) => consume(client, subject, after, ANSWER_MS));
    const { state } = await this.#use(({ manager }) => manager.streams.info(streamOf(subject)));
    return askForEach((position) => this.next(subject, position), after, state.last_seq);
  }

  /** Needs credentials that can write. */
  lastOfEach(subjects: string): Promise<Stored[]> {
    return this.#use(({ client }) => consume(client, subjects, "last of each", ANSWER_MS));
  }

  async purge(subjects: string): Promise<void> {
    await this.#use(({ manager }) =>
      manager.streams.purge(streamOf(subjects), { filter: subjects }),
    );
  }

  /** It is not stored, and is dropped if there is no connection. */
  tell(subject: string, data: Uint8Array): void {
    if (this.state.kind === "connected" && this.state.canWrite)
      this.#link?.connection.publish(subject, data);
  }

  /** Undefined if nobody listens, and null if nobody answers in time. */
  ask(subject: string, text: string, timeout = ANSWER_MS): Promise<string | undefined | null> {
    return this.#use(({ connection }) =>
      connection.request(subject, text, { timeout }).then(
        (reply) => reply.string(),
        async (error: unknown) => {
          if (error instanceof RequestError && error.isNoResponders()) return undefined;
          if (!(error instanceof Error && error.name === "TimeoutError")) throw error;
          // The silence may be our own connection's.
          await connection.flush();
          return null;
        },
      ),
    );
  }

  /** It holds across connections, until the result is called. */
  listen(subject: string, listener: (message: Msg) => void): () => void {
    const subscribe = (connection: NatsConnection): Subscription =>
      connection.subscribe(subject, {
        callback: (error, message) => void (error || listener(message)),
      });
    this.#wanted.set(subscribe, this.#link && subscribe(this.#link.connection));
    return () => {
      this.#wanted.get(subscribe)?.unsubscribe();
      this.#wanted.delete(subscribe);
    };
  }

  /** Resolves once the server has all that was sent, and knows what is listened for. */
  flush(): Promise<void> {
    return this.#use(({ connection }) => connection.flush());
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#become({ kind: "failed", problem: new Failure("closed", "The connection was closed.") });
    await this.#link?.connection.close();
  }

  #get(subject: string, query: MsgRequest | (SeqMsgRequest & NextMsgRequest)) {
    return this.#use(async ({ manager }): Promise<Stored | undefined> => {
      const found = await manager.streams.getMessage(streamOf(subject), query);
      return found ? { subject: found.subject, position: found.seq, data: found.data } : undefined;
    });
  }

  async #use<T>(work: (link: Link) => Promise<T>): Promise<T> {
    await this.check();
    try {
      return await work(this.#link as Link);
    } catch (error) {
      throw failureOf(error, this.#address);
    }
  }

  async #stayConnected(): Promise<void> {
    while (!this.closing.aborted) {
      const problem = failureOf(
        await this.#connectOnce().catch((error: unknown) => error),
        this.#address,
      );
      const connection = this.#link?.connection;
      this.#link = undefined;
      if (!this.closing.aborted) this.#become({ kind: "failed", problem });
      await connection?.close();
      await pause(
        RECONNECT_MS[problem.code === "bad_credentials" ? "refused" : "usual"],
        this.closing,
      );
    }
  }

  /** Resolves when the connection is lost. The client's own reconnecting would send old requests again. */
  async #connectOnce(): Promise<unknown> {
    const { servers, name, user, password: pass, token, creds } = this.login;
    const connection = await wsconnect({
      ...{ servers, name, user, pass, token },
      authenticator: creds ? credsAuthenticator(new TextEncoder().encode(creds)) : undefined,
      wsFactory: async (url) => ({ socket: openSocket(url), encrypted: url.startsWith("wss") }),
      reconnect: false,
      noEcho: true,
      // Or the page would contact addresses that the user did not choose.
      ignoreClusterUpdates: true,
      timeout: ANSWER_MS,
      pingInterval: ANSWER_MS,
      noAsyncTraces: true,
    });
    this.#link = await linkOver(connection);
    if (this.closing.aborted) return undefined;
    for (const subscribe of this.#wanted.keys()) this.#wanted.set(subscribe, subscribe(connection));

    const canWrite = await connection.request(SUBJECTS.tell("nobody"), "").then(
      () => true,
      (error: unknown) => failureOf(error, this.#address).code !== "read_only",
    );
    if (!canWrite) this.#link = await linkOver(connection, READERS_API);
    const { manager } = this.#link;
    const identity = await ensureStreams(manager, canWrite, Boolean(connection.info?.cluster));
    if (this.identity) this.returnedAt = performance.now();
    this.identity = identity;
    if (!this.closing.aborted) this.#become({ kind: "connected", canWrite });
    return connection.closed();
  }

  #become(state: ServerState): void {
    const problemOf = (each: ServerState): unknown =>
      each.kind === "failed" && each.problem.message;
    if (problemOf(state) && problemOf(state) === problemOf(this.state)) return;
    this.state = state;
    this.onChange.emit();
  }

  #nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.onChange.add(() => resolve(stop()));
    });
  }
}
