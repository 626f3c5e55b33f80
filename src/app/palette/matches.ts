import type { Command } from "./commands";

const fold = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Those that hold every word. A name that begins with the query is first, and commands before the rest. */
export function matches(commands: Command[], query: string): Command[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const ranked: Command[][] = [[], [], [], [], []];
  for (const command of commands) {
    const name = fold(command.name);
    const has = (text: string): boolean => words.every((word) => text.includes(word));
    const begins = name.startsWith(words.join(" "));
    if (has(name)) ranked[(begins ? 0 : 2) + (command.kind ? 1 : 0)]?.push(command);
    else if (has(`${name} ${command.also ?? ""}`)) ranked[4]?.push(command);
  }
  return ranked.flat();
}
