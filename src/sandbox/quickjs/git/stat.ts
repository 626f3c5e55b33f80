// The table of --stat.
import type { Change } from "./changes";
import type { Repository } from "./repository";
import { counted } from "./tracking";

/** In lines, or for a binary file its two sizes. */
export interface Counts {
  name: string;
  isBinary: boolean;
  added: number;
  removed: number;
}

/** A rename is written as "src/{a => b}/c.js". */
export function nameOf(repo: Repository, { path, renamed }: Change): string {
  if (!renamed) return repo.quote(path);
  const [from, to] = [repo.quote(renamed.from), repo.quote(path)];
  if (from !== renamed.from || to !== path) return `${from} => ${to}`;
  const [a, b] = [from.split("/"), to.split("/")];
  let [head, tail] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (head < shorter - 1 && a[head] === b[head]) head++;
  while (tail < shorter - Math.max(head, 1) && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const middle = [a, b]
    .map((parts) => parts.slice(head, parts.length - tail).join("/"))
    .join(" => ");
  if (head + tail === 0) return middle;
  return [...a.slice(0, head), `{${middle}}`, ...a.slice(a.length - tail)].join("/");
}

export function totals(counts: Counts[]): string {
  const sum = (key: "added" | "removed"): number =>
    counts.reduce((total, file) => total + (file.isBinary ? 0 : file[key]), 0);
  const [added, removed] = [sum("added"), sum("removed")];
  const parts = [
    ` ${counted(counts.length, "file")} changed`,
    (added || !removed) && `${counted(added, "insertion")}(+)`,
    (removed || !added) && `${counted(removed, "deletion")}(-)`,
  ];
  return `${parts.filter(Boolean).join(", ")}\n`;
}

export function graph(counts: Counts[], columns: number): string {
  const largest = (measure: (file: Counts) => number): number =>
    counts.reduce((most, file) => Math.max(most, measure(file)), 0);
  const most = largest((file) => (file.isBinary ? 0 : file.added + file.removed));
  const sizesWidth = largest((file) =>
    file.isBinary ? `${file.removed} -> ${file.added} bytes`.length : 0,
  );
  const numberWidth = Math.max(`${most}`.length, sizesWidth ? 3 : 0);
  const width = Math.max(columns, 22 + numberWidth);
  const room = width - numberWidth - 6;
  let [nameWidth, barWidth] = [largest(({ name }) => name.length), Math.max(most, sizesWidth)];
  if (nameWidth + barWidth > room) {
    const share = Math.floor((width * 3) / 8) - numberWidth - 6;
    if (barWidth > share) barWidth = Math.max(6, share);
    if (nameWidth > room - barWidth) nameWidth = room - barWidth;
    else barWidth = room - nameWidth;
  }
  const scale = (count: number): number =>
    count === 0 || barWidth > most ? count : 1 + Math.floor((count * (barWidth - 1)) / most);

  const rows = counts.map(({ name, isBinary, added, removed }) => {
    const shown =
      name.length > nameWidth ? `...${name.slice(3 - nameWidth).replace(/^[^/]*\//, "/")}` : name;
    const total = Math.max(scale(added + removed), added && removed ? 2 : 0);
    const pluses = added < removed ? scale(added) : total - scale(removed);
    const detail = isBinary
      ? `${removed} -> ${added} bytes`
      : "+".repeat(pluses) + "-".repeat(total - pluses);
    const number = `${isBinary ? "Bin" : added + removed}`.padStart(numberWidth);
    return ` ${shown.padEnd(nameWidth)} | ${number}${added + removed ? ` ${detail}` : ""}\n`;
  });
  return rows.join("");
}
