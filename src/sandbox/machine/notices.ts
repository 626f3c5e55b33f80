// What a conversation has to be told, besides the results of its runs. Each thing is said once.
import type { Folder, KnownFile } from "./folder";
import type { PreviewError } from "./machine";

/** A page that fails on every frame must not fill the log. */
const MAX_PREVIEW_ERRORS = 5;
const MAX_SKIPPED = 10;
const MAX_ERROR_LENGTH = 1000;

export class Notices {
  readonly #previewErrors = new Set<string>();
  readonly #skipped = new Set<string>();
  #checkedPackages = false;

  constructor(private readonly tell: (text: string) => void = () => {}) {}

  reset(notice: string | undefined): void {
    this.#checkedPackages = notice !== undefined;
    if (notice) this.tell(notice);
  }

  /** Packages are not saved, so a folder that was just filled from a workspace lacks them. */
  async afterFirstUse(folder: Folder, files: ReadonlyMap<string, KnownFile>): Promise<void> {
    if (this.#checkedPackages) return;
    this.#checkedPackages = true;
    const manifest = new TextDecoder().decode(files.get("package.json")?.bytes);
    if (/"(dev)?dependencies"\s*:\s*\{\s*"/i.test(manifest) && !(await folder.hasPackages())) {
      this.tell(
        `This ${folder.machine.kind.noun} is new, and node_modules is not saved with the workspace, so packages must be installed again: npm install.`,
      );
    }
  }

  setAside(folder: string): void {
    this.tell(
      `The stopped run's file changes were undone. A job or the terminal may have made some of them, so copies are in ${folder}/.`,
    );
  }

  foundUnsaved(folder: string): void {
    this.tell(
      `The machine had file changes that were never saved, from a job or an interrupted run. They were undone, and copies are in ${folder}/.`,
    );
  }

  skipped(path: string, reason: string): void {
    if (this.#skipped.has(path) || this.#skipped.size >= MAX_SKIPPED) return;
    this.#skipped.add(path);
    this.tell(`${JSON.stringify(path.slice(0, 200))} is not saved in the workspace: ${reason}.`);
  }

  previewError(error: PreviewError): void {
    const { message, args, stack } = error;
    const said = [message ?? args]
      .flat()
      .map((part) => (typeof part === "string" ? part : describe(part)));
    const text = `${said.join(" ")}\n${describe(stack ?? "")}`
      .trim()
      .slice(0, MAX_ERROR_LENGTH)
      .toWellFormed();
    if (this.#previewErrors.has(text) || this.#previewErrors.size >= MAX_PREVIEW_ERRORS) return;
    this.#previewErrors.add(text);
    this.tell(`The preview on port ${error.port} reported an error: ${text}`);
  }

  /** An error that comes back after a change is news. */
  filesChanged(): void {
    this.#previewErrors.clear();
  }
}

function describe(value: unknown): string {
  try {
    return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  } catch {
    return "(unprintable)";
  }
}
