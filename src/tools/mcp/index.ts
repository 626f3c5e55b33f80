import { Failure, loadFailure } from "../../base/failure";
import { requirePage } from "../../base/platform";
import { inSignInWindow } from "../../base/sign-in";
import type { ToolSource } from "../api";
import { checkClientId } from "./client-id";
import type { Connection } from "./connection";
import type { McpServerOptions, SignInStore } from "./options";
import { publicAddress } from "./secrets";

export type { McpServerOptions };

export interface McpServer extends ToolSource {
  address: string;
  /** Opens a window, so call it from a click. It needs the `oauth` option. */
  signIn(options?: { signal?: AbortSignal }): Promise<void>;
  signOut(): Promise<void>;
  /** Calls under way finish, and later ones fail. */
  close(): Promise<void>;
}

/** The tools of an MCP server. Nothing is loaded or contacted until they are first listed. */
export function mcpServer(options: McpServerOptions): McpServer {
  const { name, id = name, timeoutMs = 60_000 } = options;
  const url = URL.canParse(options.url) ? new URL(options.url) : undefined;
  const token = String(options.token ?? "").trim();
  if (typeof name !== "string" || !/^[a-z\d][\w .-]{0,31}$/i.test(name))
    throw badInput(
      "An MCP server's name must be up to 32 letters (a to z), digits, spaces, _ and -.",
    );
  if (!url || !/^https?:$/.test(url.protocol))
    throw badInput(`The address of ${name} must start with https:// or http://.`);
  if (url.username || url.password)
    throw badInput(`The address of ${name} cannot hold a user name or password. Use a token.`);
  if (!/^[!-~]*$/.test(token))
    throw badInput(`The token for ${name} has a space or a character that no token has.`);
  if (!(timeoutMs > 0)) throw badInput(`timeoutMs for ${name} must be more than 0.`);
  if (options.oauth) requirePage("oauth", "Give the MCP server a token.");
  const oauth = options.oauth && {
    redirectUrl: new URL(options.oauth.redirectUrl, location.href).href,
    clientId: String(options.oauth.clientId ?? "").trim(),
    store: options.oauth.store ?? inMemory(),
  };
  if (oauth && new URL(oauth.redirectUrl).origin !== location.origin)
    throw badInput(`oauth.redirectUrl for ${name} must be on this page's origin.`);
  if (oauth) checkClientId(oauth.clientId, name);

  let connection: Connection | undefined;
  let isClosed = false;
  const load = async (): Promise<Connection> => {
    const { Connection } = await import("./connection").catch((error: unknown) => {
      throw loadFailure(error);
    });
    if (isClosed) throw new Failure("closed", `The MCP server ${name} has been disconnected.`);
    connection ??= new Connection({ name, id, url, token, timeoutMs, oauth });
    return connection;
  };

  return {
    name,
    id,
    address: publicAddress(url),
    listTools: async ({ signal }) => (await load()).listTools(signal),
    async signIn({ signal = new AbortController().signal } = {}) {
      if (!oauth) throw badInput(`To sign in to ${name}, give it oauth: { redirectUrl }.`);
      await inSignInWindow(signal, async (window) => (await load()).signIn(window, signal));
    },
    async signOut() {
      oauth?.store.save("");
      await connection?.disconnect();
    },
    async close() {
      isClosed = true;
      await connection?.close();
    },
  };
}

const badInput = (message: string): Failure => new Failure("bad_input", message);

function inMemory(): SignInStore {
  let saved = "";
  return {
    load: () => saved,
    save(text) {
      saved = text;
    },
  };
}
