export interface McpServerOptions {
  /** Starts the name of each of its tools. */
  name: string;
  /** @internal Its first name, which the user's rules for it are stored under. */
  id?: string;
  /** Its Streamable HTTP endpoint. */
  url: string;
  /** Sent as a bearer token, to that address only. */
  token?: string;
  /** How long a call may take. 60 s by default. */
  timeoutMs?: number;
  /** For `signIn`. */
  oauth?: McpOAuthOptions;
}

export interface McpOAuthOptions {
  /** A copy of dist/lib/signed-in.html on this page's origin. */
  redirectUrl: string;
  /**
   * For a sign-in service that does not register clients by itself: an id that it issued, or the
   * https address of a client metadata document.
   */
  clientId?: string;
  /** Keeps the sign-in, which is a secret, as text. By default it lasts as long as the page. */
  store?: SignInStore;
}

export interface SignInStore {
  load(): string;
  save(text: string): void;
}
