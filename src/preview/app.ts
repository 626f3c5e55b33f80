// What the builder, the frame's owner and the code inside the frame agree on.

/** Pages with all that they need. Every value but a page's HTML is a data URL. */
export interface App {
  pages: Record<string, string>;
  /** An import map, with the names that `moduleName` gives. */
  modules: Record<string, string>;
  files: Record<string, string>;
  react?: string;
}

export type Items = [key: string, value: string][];

export type Stores = Record<"localStorage" | "sessionStorage", Items>;

export interface Launch {
  app: App;
  page: string;
  /** The query and the hash of the page's address. */
  suffix: string;
  /** Absent in a downloaded file. */
  frame?: {
    stores: Stores;
    visible: boolean;
    /** The user has agreed that it runs even if the browser leaves it a way out. */
    trusted: boolean;
  };
}

export interface Action {
  click?: string;
  type?: string;
  into?: string;
  press?: string;
  wait?: number;
}

export type Command = { type: "read" } | { type: "act"; action: Action };

export type ToFrame =
  | { type: "ping" }
  | { type: "command"; id: number; command: Command }
  | { type: "file"; id: number; url?: string };

/** The global through which compiled code reaches its support. */
export const SUPPORT = "__fumehood";

/** A constant for loops to call, which is much quicker to reach than a property of the window. */
export const TURN = "__fumehoodTurn";

/** Starts a script's name in stack traces. */
export const SOURCE_PREFIX = "workspace:///";

export const PACKAGES = ["react", "react-dom", "react-dom/client"];

export const LIMITS = { loopMs: 3000, entries: 100, text: 20_000, controls: 100, stored: 5e6 };

export const moduleName = (path: string): string => `workspace/${path}`;
