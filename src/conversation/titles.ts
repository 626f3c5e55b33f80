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

const FORK = /^Fork(?: \d+)?: /;

const stemOf = (title: string): string => title.replace(FORK, "");

/** Whether a fork's title still repeats one of the `others`, so the user did not choose it. */
export const isInherited = (title: string, others: ReadonlySet<string>): boolean =>
  FORK.test(title) && [...others].some((other) => stemOf(other) === stemOf(title));

/** "Fork: Budget", then "Fork 2: Budget". An untitled one waits for its first message. */
export function forkTitle(parent: string, taken: ReadonlySet<string>): string {
  const stem = stemOf(parent);
  for (let copy = 1; stem !== ""; copy++) {
    const title = `Fork${copy > 1 ? ` ${copy}` : ""}: ${stem}`;
    if (!taken.has(title)) return title;
  }
  return "";
}
