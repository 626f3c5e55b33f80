const MAX_TITLE_LENGTH = 80;

export function titleFrom(message: string): string {
  const line = message
    .trim()
    .slice(0, 4 * MAX_TITLE_LENGTH)
    .replace(/\s+/g, " ");
  const characters = [...line];
  return characters.length > MAX_TITLE_LENGTH
    ? `${characters.slice(0, MAX_TITLE_LENGTH - 1).join("")}…`
    : line;
}

/** "Budget (fork)", then "Budget (fork 2)". An untitled one waits for its first message. */
export function forkTitle(parent: string, taken: ReadonlySet<string>): string {
  const stem = parent.replace(/ \(fork(?: \d+)?\)$/, "");
  for (let copy = 1; stem !== ""; copy++) {
    const title = `${stem} (fork${copy > 1 ? ` ${copy}` : ""})`;
    if (!taken.has(title)) return title;
  }
  return "";
}
