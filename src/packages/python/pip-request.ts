export interface PipRequest {
  /** "install" unless given. */
  action?: "install" | "uninstall" | "list" | "freeze" | "show" | "check";
  /** Requirements, each with any hashes after it. The other actions take names. */
  specs: string[];
  /** The text of pip-lock.txt, if there is one. */
  lock?: string;
  constraints?: string[];
  /** Each one's dependencies are installed. `text` is its pyproject.toml. */
  projects?: { path: string; text: string; extras: string[] }[];
  upgrade?: boolean;
  noDeps?: boolean;
  pre?: boolean;
  /** For "list". */
  asJson?: boolean;
}

export interface PipResult {
  /** The request's own, or "" without one, if nothing changed. */
  lock: string;
  /** What pip would print. */
  report: string;
  warnings: string[];
  /** "show" did not find a package, or "check" found a problem. */
  hasFailed?: boolean;
}
