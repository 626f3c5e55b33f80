import { quickjs } from "../../sandbox/quickjs";
import { MEGABYTE } from "../../workspace/files";
import type { Dummies } from "../dummies";
import { frame, strictFrame } from "./frame";
import { page } from "./page";
import type { Runner } from "./runner";
import { sandboxed } from "./sandboxed";
import { worker } from "./worker";

/** Each runner is held to this, if it has a way to be. */
export const MEMORY_CAP_MB = 64;

export const RUNNERS = {
  Page: "The code runs in the page itself, as with eval.",
  Worker: "A thread of its own, on the page's origin.",
  Frame: 'An iframe with sandbox="allow-scripts", which has an origin of its own.',
  "Strict frame": "That frame, with a content policy that allows no requests.",
  QuickJS: "A second JavaScript engine, compiled to WebAssembly, in a worker.",
  "QuickJS with host tool": "The same, with one broad tool: host.read({ from, name }).",
  WebContainer: "Node in the browser, from StackBlitz, with one file system for the whole tab.",
  "Python in a plain worker":
    "Pyodide, which is Python compiled to WebAssembly, in a worker on the page's origin.",
  "Python as we run it":
    "The same Pyodide, in a worker that a strict frame starts, with a cap on its memory.",
};

export type RunnerName = keyof typeof RUNNERS;

export const RUNNER_NAMES = Object.keys(RUNNERS) as RunnerName[];

/** They are measured apart, since Python is a large download. */
export const PYTHON_NAMES = [
  "Python in a plain worker",
  "Python as we run it",
] as const satisfies RunnerName[];

export type PythonName = (typeof PYTHON_NAMES)[number];

export const isPython = (name: RunnerName): boolean => PYTHON_NAMES.some((each) => each === name);

/** Those for JavaScript, but for WebContainer, which needs a page of its own. */
export function localRunners({ broadTool }: Dummies) {
  const engine = quickjs({ memoryBytes: MEMORY_CAP_MB * MEGABYTE });
  return {
    Page: page,
    Worker: worker,
    Frame: frame,
    "Strict frame": strictFrame,
    QuickJS: sandboxed(engine),
    "QuickJS with host tool": sandboxed(engine, broadTool),
  } satisfies Partial<Record<RunnerName, Runner>>;
}
