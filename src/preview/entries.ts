import { isSecretPath } from "../workspace/secrets";
import { LIMITS } from "./app";
import type { Entry } from "./messages";

const LABELS: Record<Entry["kind"], string> = {
  log: "",
  warning: "Warning: ",
  error: "Error: ",
  uncaught: "Uncaught ",
  unloaded: "",
  blocked: "Blocked web request: ",
  missing: "Missing file: ",
};

export function describeEntry({ kind, text, place }: Entry): string {
  const isSecret = kind === "missing" && isSecretPath(text);
  const label = isSecret ? "A preview is never given a file of secrets: " : LABELS[kind];
  return `${place ? `${place}: ` : ""}${label}${text}`;
}

/** Each kind has its own room, so that a talkative page does not hide its errors. */
export function isNews(entries: readonly Entry[], { kind, text, place }: Entry): boolean {
  const alike = entries.filter((entry) => entry.kind === kind);
  if (alike.length >= LIMITS.entries) return false;
  const repeats = (entry: Entry): boolean =>
    entry.text === text && (kind === "blocked" || kind === "missing" || entry.place === place);
  return kind === "log" || !alike.some(repeats);
}
