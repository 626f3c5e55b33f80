import {
  type AuthProvider,
  type CallToolResult,
  ProtocolError,
  type Tool,
} from "@modelcontextprotocol/client";
import { untilAborted } from "../../base/abort";
import { Failure } from "../../base/failure";
import type { SignInWindow } from "../../base/sign-in";
import { isJsonObject } from "../../log/events";
import type { HostTool } from "../api";
import { isPattern } from "../check-host-tools";
import { NotRun } from "../not-run";
import {
  explain,
  explainSignIn,
  HeadersRefused,
  isRefusal,
  signInNeeded,
  whyUnanswered,
} from "./explain";
import { toolNames } from "./names";
import { OAuth } from "./oauth";
import type { McpOAuthOptions } from "./options";
import { type ParamHeaders, paramHeaders } from "./param-headers";
import { valueOfResult } from "./result";
import { publicAddress, Secrets } from "./secrets";
import { ANSWER_MS, CUT, type Negotiation, Session } from "./session";

interface Options {
  name: string;
  id: string;
  url: URL;
  token: string;
  timeoutMs: number;
  oauth?: Required<McpOAuthOptions>;
}

const MAX_MESSAGE_LENGTH = 1000;

/** The order of a schema's keys differs between revisions, and on some servers between lists. */
const definitionOf = ({ description, inputSchema }: Tool): string =>
  JSON.stringify([description, inputSchema], (_, value: unknown) =>
    isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

/** A server in another language may write patterns that JavaScript refuses. It checks them itself. */
const withoutForeignPatterns = (schema: object): object =>
  JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    key === "pattern" && typeof value === "string" && !isPattern(value) ? undefined : value,
  );

/** Everything that the server says leaves here with the secrets taken out. */
export class Connection {
  readonly #secrets: Secrets;
  readonly #oauth?: OAuth;
  #session?: Session;
  #closed = false;

  constructor(private readonly options: Options) {
    const { url, token, oauth } = options;
    this.#secrets = new Secrets(url);
    this.#secrets.add(token);
    this.#oauth = oauth && new OAuth(url, oauth, this.#secrets);
  }

  async listTools(stop: AbortSignal): Promise<HostTool[]> {
    const signal = AbortSignal.any([stop, AbortSignal.timeout(ANSWER_MS)]);
    const list = (session: Session): Promise<Tool[]> =>
      session.listTools(signal).catch((error: unknown) => {
        // The server may speak another revision by now, so the next try asks again.
        if (!session.hasId && !signal.aborted) this.#drop(session);
        throw error;
      });
    const tools = await this.#inSession(signal, list).catch(async (error: unknown) => {
      stop.throwIfAborted();
      throw await this.#failure(error);
    });
    const own = tools.map(({ name }) => this.#secrets.hide(name));
    const [names, keys] = [toolNames(this.options.name, own), toolNames(this.options.id, own)];
    return tools.map((tool, index) => ({
      name: names[index] as string,
      key: keys[index],
      description: this.#secrets.hide(tool.description ?? tool.title ?? ""),
      parameters: withoutForeignPatterns(this.#secrets.hide(tool.inputSchema)),
      // Annotations such as readOnlyHint are only the server's word.
      needsApproval: true,
      timeoutMs: this.options.timeoutMs,
      run: async (input, { signal }) =>
        valueOfResult(this.#secrets.hide(await this.#call(tool, input, signal))),
    }));
  }

  async signIn(window: SignInWindow, signal: AbortSignal): Promise<void> {
    await this.#oauth?.signIn(window, signal).catch((error: unknown) => {
      throw this.#named(explainSignIn(error));
    });
    void this.disconnect();
  }

  async disconnect(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.disconnect();
  }

  async #call(tool: Tool, input: unknown, signal: AbortSignal): Promise<CallToolResult> {
    let mayHaveRun = false;
    try {
      return await this.#inSession(signal, async (session) => {
        const isModern = session.client.getProtocolEra() === "modern";
        const headers = isModern ? paramHeaders(tool.inputSchema, input) : {};
        // A server need not announce changes, and the user approved the tool as it was listed.
        const listed = await listWith(headers, session, signal);
        const now = listed.find(({ name }) => name === tool.name);
        if (!now || definitionOf(now) !== definitionOf(tool)) {
          const change = now ? "changed" : "removed";
          throw new Failure("tool_changed", `has ${change} this tool since the turn began.`);
        }
        const params = { name: tool.name, arguments: input as Record<string, unknown> };
        // The caller's signal ends the wait. The client's own timer would count a sleep too.
        const timeout = 2 ** 31 - 1;
        mayHaveRun = true;
        // Not callTool, which may send again, and throws away a result that misses its schema.
        return session.client
          .request({ method: "tools/call", params }, { signal, timeout, headers })
          .catch((error: unknown) => {
            if (isRefusal(error) || session.isLost(error)) mayHaveRun = false;
            throw error;
          });
      });
    } catch (error) {
      signal.throwIfAborted();
      if (!mayHaveRun) {
        const { code, message } = await this.#failure(error);
        throw new NotRun(code, `${message} The call was not run.`);
      }
      if (error instanceof ProtocolError && !error.message.includes(CUT))
        throw await this.#failure(error);
      const message = `${whyUnanswered(error)} The call had been sent, so: outcome unknown.`;
      throw this.#named(new Failure("outcome_unknown", message));
    }
  }

  /** Starts again, once, if the server did nothing: it forgot the session, or CORS barred a header. */
  async #inSession<T>(
    signal: AbortSignal,
    work: (session: Session) => Promise<T>,
    mayRetry = true,
  ): Promise<T> {
    if (this.#closed) throw new Failure("closed", "has been disconnected.");
    this.#session ??= this.#start();
    const session = this.#session;
    try {
      return await untilAborted(session.track(session.ready.then(() => work(session))), signal);
    } catch (error) {
      if (error instanceof HeadersRefused && mayRetry) {
        await untilAborted(this.#useEarlierRevision(session, error), signal);
        return this.#inSession(signal, work, false);
      }
      if (!session.isLost(error)) throw error;
      this.#drop(session);
      if (!mayRetry) throw error;
      return this.#inSession(signal, work, false);
    }
  }

  /** Those need no headers for arguments. Throws `refusal` if the server speaks none of them. */
  async #useEarlierRevision(refused: Session, refusal: HeadersRefused): Promise<void> {
    const earlier = this.#connect("legacy");
    await earlier.ready.catch(() => Promise.reject(refusal));
    this.#drop(refused);
    this.#adopt(earlier);
  }

  /** A slow one is set aside, so that nobody waits behind it, and is used if it does get ready. */
  #start(): Session {
    const session = this.#connect("auto");
    untilAborted(session.ready, AbortSignal.timeout(ANSWER_MS)).catch(() => {
      if (this.#session !== session) return;
      this.#session = undefined;
      session.ready.then(
        () => this.#adopt(session),
        () => session.close(),
      );
    });
    return session;
  }

  #connect(negotiation: Negotiation): Session {
    const { url, token } = this.options;
    const auth: AuthProvider = {
      token: async () => this.#oauth?.accessToken ?? (token || undefined),
      onUnauthorized: async () => {
        if (!(await this.#oauth?.refresh().catch(() => false))) throw signInNeeded();
      },
    };
    return new Session(url, auth, negotiation);
  }

  #adopt(session: Session): void {
    if (this.#session || this.#closed) void session.close();
    else this.#session = session;
  }

  #drop(session: Session): void {
    if (this.#session === session) void this.disconnect();
  }

  async #failure(error: unknown): Promise<Failure> {
    return this.#named(await explain(error, this.options.url));
  }

  #named({ code, message }: Failure): Failure {
    const { name, url } = this.options;
    const said = this.#secrets.hide(message).slice(0, MAX_MESSAGE_LENGTH);
    return new Failure(code, `The MCP server ${name} (${publicAddress(url)}) ${said}`);
  }
}

/**
 * Tries a call's headers on a request that does no harm. On the call itself, a refusal by CORS would
 * look like a lost answer.
 */
async function listWith(
  headers: ParamHeaders,
  session: Session,
  signal: AbortSignal,
): Promise<Tool[]> {
  try {
    return await session.listTools(signal, headers);
  } catch (error) {
    const names = Object.keys(headers);
    if (!(error instanceof TypeError) || names.length === 0) throw error;
    // This fails too, unless the headers are the cause.
    await session.listTools(signal);
    throw new HeadersRefused(names);
  }
}
