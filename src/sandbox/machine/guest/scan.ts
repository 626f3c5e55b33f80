import { createHash } from "node:crypto";
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { basename } from "node:path";
import { MAX_FILE_BYTES, MEGABYTE } from "../../../workspace/files";
import { CODE_FILE, type Scanned } from "../protocol";

/** A file written this soon after another write may have the same time. */
const TIME_GRAIN_MS = 2000;

/** Its time is that of the last scan, also for the next supervisor. */
const MARK = `../.${basename(process.cwd())}-scanned`;
const seenUntil = existsSync(MARK) ? lstatSync(MARK).mtimeMs : Number.POSITIVE_INFINITY;

let previous = new Map<string, { stamp?: string; found: Scanned }>();

/** What differs from the last scan. A file is hashed again only if its size or times changed. */
export function scan(touched: string[], unsaved: string[]): [string, Scanned][] {
  const began = Date.now();
  writeFileSync(MARK, String(began));
  const next: typeof previous = new Map();
  const changes = new Map<string, Scanned>(touched.map((path) => [path, null]));

  function visit(path: string): void {
    const stats = lstatSync(path);
    if (stats.isDirectory()) {
      walk(`${path}/`);
      return;
    }
    const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const before = changes.has(path) ? undefined : previous.get(path);
    const found = before?.stamp === stamp ? before.found : examine(path, stats);
    const settled =
      Math.max(stats.mtimeMs, stats.ctimeMs) < began - TIME_GRAIN_MS && stats.mtimeMs > 0;
    next.set(path, { stamp: settled ? stamp : undefined, found });
    if (JSON.stringify(found) !== JSON.stringify(before?.found)) changes.set(path, found);
  }

  function walk(folder: string): void {
    for (const name of readdirSync(folder || ".")) {
      try {
        if (!unsaved.includes(name) && name !== CODE_FILE) visit(folder + name);
      } catch (error) {
        // A server may remove a file between the listing and the look at it.
        if ((error as NodeJS.ErrnoException).code !== "ENOENT")
          next.set(folder + name, previous.get(folder + name) ?? { found: null });
      }
    }
  }

  walk("");
  for (const path of previous.keys()) if (!next.has(path)) changes.set(path, null);
  previous = next;
  return [...changes];
}

function examine(path: string, stats: Stats): Scanned {
  if (!stats.isFile()) return { problem: "it is a link or a special file" };
  if (stats.size > MAX_FILE_BYTES) return { problem: `it is over ${MAX_FILE_BYTES / MEGABYTE} MB` };
  const hash = createHash("sha256").update(readFileSync(path)).digest("hex");
  return { hash, size: stats.size, ...(stats.mtimeMs > seenUntil && { unseen: true }) };
}
