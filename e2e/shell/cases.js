import { readdirSync, readFileSync } from "node:fs";

const COMMANDS = new URL("commands/", import.meta.url);
export const RECORDED = new URL("recorded.jsonl", import.meta.url);

const linesOf = (url) => readFileSync(url, "utf8").split("\n").filter(Boolean);

/** The commands of each file, which has one a line. ↵ stands for a line break. */
export const written = () =>
  readdirSync(COMMANDS).map((name) => [
    name.replace(".txt", ""),
    linesOf(new URL(name, COMMANDS)).map((line) => line.replaceAll("↵", "\n")),
  ]);

/** What Bash did with each command. Its `stdout` has one character a byte. */
export const recorded = () => linesOf(RECORDED).map((line) => JSON.parse(line));
