// What a Python sandbox needs of the harness's packages.
import type { Pack } from "../../base/platform";

/** What `pip install` writes at the workspace's root. */
export const PIP_LOCK = "pip-lock.txt";

/** A package, ready to be laid into Python's file system. */
export interface Wheel {
  /** In the normal form of PEP 503. */
  name: string;
  version: string;
  hash: string;
  /** Its files, by paths from the root such as "lib/python3.14/site-packages/six.py". */
  pack: Pack;
}

export interface FetchTask {
  signal: AbortSignal;
  onProgress(text: string): void;
}

/** `problems` are sentences for the model, about what could not be had. */
export interface Wheels {
  wheels: Wheel[];
  problems: string[];
}

export interface PythonPackages {
  /** What a lock file names, from the cache alone. */
  installed(lock: Uint8Array): Promise<Wheels>;
  /**
   * The packages of Pyodide's own list that give these top-level modules, with all that they need.
   * It leaves out those in `have`, and ignores a module that the list does not know.
   */
  forImports(modules: string[], have: readonly Wheel[], task: FetchTask): Promise<Wheels>;
}
