import { basename } from "node:path";

/** A reporter that ends the run by naming what was not run, and why. */
export default class NotRun {
  #counts = new Map();

  onTestEnd({ location, annotations }, { status }) {
    const reason = annotations.find(({ type }) => type === "skip")?.description;
    if (status !== "skipped" || !reason) return;
    const line = `of ${basename(location.file)}. ${reason}`;
    this.#counts.set(line, (this.#counts.get(line) ?? 0) + 1);
  }

  onExit() {
    for (const [line, count] of this.#counts) console.log(`Not run: ${count} ${line}`);
  }
}
