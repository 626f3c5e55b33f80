// What the builder, the frame's owner and the code inside the frame agree on.

/** Pages with all that they need. Every value but HTML and CommonJS is a data URL. */
export interface App {
  pages: Record<string, string>;
  /** An import map, with the names that `moduleName` gives. */
  modules: Record<string, string>;
  /** By page, where its import map differs. */
  overrides: Record<string, Record<string, string>>;
  files: Record<string, string>;
  /** Code that defines each CommonJS file. */
  commonJs: Record<string, string>;
  /** The built-in libraries that it needs. */
  react?: string;
  tailwind?: string;
}

/** What Tailwind compiles in the frame. Its texts name each other by their keys. */
export interface TailwindInput {
  /** Each stands in the page as a style that holds `tailwindMark` of its index. */
  sheets: { css: string; path: string; line: number }[];
  imported: Record<string, string>;
  /** Words from the scripts, so that a class has its style before it is first measured. */
  candidates: string[];
  /** The index of the sheet that starts Tailwind, if that is written for version 3. */
  old?: number;
}

export const tailwindMark = (index: number): string => `/* tailwind ${index} */`;

/** The name of the configuration that a page gives to Tailwind's CDN script. */
export const PAGE_CONFIG = "tailwind.config";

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

export type Command =
  | { type: "read" }
  | { type: "act"; action: Action }
  /** `library` is the address of `guest/picture.ts`. */
  | { type: "picture"; library: string };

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

/** The same for a package's, so that an error is placed at the app's own line. */
export const PACKAGE_PREFIX = "package:///";

export const REACT = ["react", "react/jsx-runtime", "react-dom", "react-dom/client"];

export const LIMITS = {
  loopMs: 3000,
  entries: 100,
  text: 20_000,
  controls: 100,
  stored: 5e6,
  pictureSide: 2000,
};

export const moduleName = (path: string): string => `workspace/${path}`;
