// All that the command prints goes through here, since a model's text and a file's name are untrusted.
import { stripVTControlCharacters } from "node:util";

/** Control characters other than a tab or a line feed, and those that reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;
const MAX_LINE_LENGTH = 160;
/** npx passes on a Ctrl-C that the terminal has also sent here. */
const ECHO_MS = 200;

const printable = (text: string): string => stripVTControlCharacters(text).replace(UNPRINTABLE, "");

/** The result, on standard output. */
export const print = (text: string): void => console.log("%s", printable(text));

/** Progress and problems, on standard error. */
export const report = (text: string): void => console.error("%s", printable(text));

export function oneLine(text: string): string {
  const line = printable(text).trim().replace(/\s+/g, " ");
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Aborts on the first Ctrl-C. The second ends the process. */
export function stopSignal(): AbortSignal {
  const stopper = new AbortController();
  function stop(): void {
    if (stopper.signal.aborted) return;
    report("Stopping. Press Ctrl-C again to quit at once.");
    stopper.abort();
    // With no listener the system ends the process, even one that is stuck.
    setTimeout(() => process.off("SIGINT", stop).off("SIGTERM", stop), ECHO_MS).unref();
  }
  process.on("SIGINT", stop).on("SIGTERM", stop);
  // A reader that has left, as `head` does, must not end a run halfway.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  return stopper.signal;
}
