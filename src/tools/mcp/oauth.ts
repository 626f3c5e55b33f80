import {
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import type { SignInWindow } from "../../base/sign-in";
import { parseJson } from "../../models/loose-json";
import { clientIdNeeded, isDocument } from "./client-id";
import type { McpOAuthOptions } from "./options";
import type { Secrets } from "./secrets";

interface Saved {
  /** A sign-in is good for this address only. */
  server: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  /** Kept, so that the refresh token goes only to the service that issued it. */
  discovery?: OAuthDiscoveryState;
}

const REFRESH_MS = 8000;

const fetchUntil =
  (signal: AbortSignal) =>
  (url: string | URL, init?: RequestInit): Promise<Response> =>
    fetch(url, { ...init, signal, credentials: "omit" });

export class OAuth {
  /** Without the query, since the sign-in service is told this. */
  readonly #server: string;
  #refreshing?: Promise<boolean>;

  constructor(
    private readonly url: URL,
    private readonly options: Required<McpOAuthOptions>,
    private readonly secrets: Secrets,
  ) {
    this.#server = url.origin + url.pathname;
  }

  get accessToken(): string | undefined {
    return this.#load()?.tokens?.access_token;
  }

  async signIn({ state, visit }: SignInWindow, signal: AbortSignal): Promise<void> {
    const fetchFn = fetchUntil(signal);
    // Its refusal says where to sign in.
    const refusal = await fetchFn(this.url, {
      method: "POST",
      redirect: "manual",
      headers: {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
    });
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal);
    const request = { serverUrl: this.#server, resourceMetadataUrl, scope, fetchFn };
    const { clientId } = this.options;
    const issued = clientId && !isDocument(clientId) ? { client_id: clientId } : undefined;
    const saved: Saved = { server: this.#server, client: issued };
    let wantedClient = false;
    let answer: Awaited<ReturnType<typeof visit>> | undefined;
    const provider: OAuthClientProvider = {
      ...this.#provider(saved),
      // Only if the service takes documents. Otherwise the SDK tries to register.
      clientMetadataUrl: isDocument(clientId) ? clientId : undefined,
      clientInformation() {
        wantedClient = true;
        return saved.client;
      },
      state: () => state,
      async redirectToAuthorization(page) {
        answer = await visit(page);
      },
    };
    await auth(provider, request).catch((error: unknown) => {
      const service = saved.discovery?.authorizationServerMetadata;
      throw service && wantedClient && !saved.client
        ? clientIdNeeded(service, this.options)
        : error;
    });
    await auth(provider, { ...request, authorizationCode: answer?.code, iss: answer?.iss });
    signal.throwIfAborted();
    this.options.store.save(JSON.stringify(saved));
  }

  /** Whether there is a new token. Callers share one attempt, since a refresh token may work once. */
  refresh(): Promise<boolean> {
    this.#refreshing ??= this.#refresh().finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  async #refresh(): Promise<boolean> {
    const { store } = this.options;
    const [before, saved] = [store.load(), this.#load()];
    if (!saved?.tokens?.refresh_token) return false;
    const fetchFn = fetchUntil(AbortSignal.timeout(REFRESH_MS));
    const result = await auth(this.#provider(saved), { serverUrl: this.#server, fetchFn });
    // Meanwhile the user signed out, or another tab refreshed.
    if (store.load() !== before) return this.accessToken !== undefined;
    store.save(saved.tokens ? JSON.stringify(saved) : "");
    return result === "AUTHORIZED";
  }

  #load(): Saved | undefined {
    const saved = parseJson(this.options.store.load()) as Saved | undefined;
    if (saved?.server !== this.#server) return undefined;
    this.#keepSecret(saved);
    return saved;
  }

  #keepSecret({ tokens, client }: Saved): void {
    this.secrets.add(tokens?.access_token, tokens?.refresh_token, client?.client_secret);
  }

  /** It writes to `saved`, and shows no page. */
  #provider(saved: Saved): OAuthClientProvider {
    const { redirectUrl } = this.options;
    const update = (change: Partial<Saved>): void => this.#keepSecret(Object.assign(saved, change));
    let verifier = "";
    return {
      redirectUrl,
      clientMetadata: {
        client_name: "Fumehood",
        redirect_uris: [redirectUrl],
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
        token_endpoint_auth_method: "none",
      },
      // Its warnings quote the server, which may quote a token.
      sdkLogger: {},
      clientInformation: () => saved.client,
      saveClientInformation: (client) => update({ client }),
      tokens: () => saved.tokens,
      saveTokens: (tokens) => update({ tokens }),
      discoveryState: () => saved.discovery,
      saveDiscoveryState: (discovery) => update({ discovery }),
      invalidateCredentials: () => update({ tokens: undefined }),
      codeVerifier: () => verifier,
      saveCodeVerifier(value) {
        verifier = value;
      },
      redirectToAuthorization() {},
    };
  }
}
