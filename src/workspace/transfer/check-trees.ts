// A tree from outside must be one that `Tree` could have made, since the rest trusts its shape.
import * as z from "zod";
import { hashSchema } from "../../log/event-schema";
import type { Hash } from "../../log/events";
import { checkFileSize } from "../files";
import type { ReadObject } from "../objects";
import { filePath, MAX_PATH_LENGTH } from "../paths";
import { BUCKETS, bucketOf, type FileEntry, MAX_ENTRIES } from "../tree";

/** A few folders that each hold the next one twice would list billions of files. */
const MAX_FILES = 250_000;
const MAX_BUCKET_DEPTH = 16;

const entrySchema = z.union([
  z.strictObject({ hash: hashSchema, size: z.int().min(0) }),
  z.strictObject({ folder: hashSchema }),
]);
const nodeSchema = z.union([
  z.strictObject({ entries: z.array(z.tuple([z.string(), entrySchema])).max(MAX_ENTRIES) }),
  z.strictObject({
    buckets: z.array(hashSchema.nullable()).length(BUCKETS),
    count: z.int().gt(MAX_ENTRIES),
  }),
]);

interface Summary {
  /** Of the entries in this part of a folder. */
  count: number;
  files: number;
  longestPath: number;
}

const A_FILE: Summary = { count: 1, files: 1, longestPath: 0 };

/** Gives a function that checks one snapshot. `fits` says whether a file has the size that is listed. */
export function treeChecker(
  read: ReadObject,
  fits: (file: FileEntry) => Promise<boolean>,
): (snapshot: Hash) => Promise<unknown> {
  const checked = new Map<string, Summary>();

  /** `place` is the buckets that lead to the node, inside its folder. */
  async function check(hash: Hash, place: number[], isTop: boolean): Promise<Summary> {
    const key = `${hash}/${place}/${isTop}`;
    const summary = checked.get(key) ?? (await summarize(hash, place, isTop));
    checked.set(key, summary);
    if (summary.files > MAX_FILES)
      throw new Error(`it has more than ${MAX_FILES.toLocaleString("en")} files`);
    if (summary.longestPath > MAX_PATH_LENGTH) throw new Error("a path is too long");
    return summary;
  }

  async function checkInner(hash: Hash, place: number[], isTop: boolean): Promise<Summary> {
    const summary = await check(hash, place, isTop);
    if (summary.count === 0) throw new Error("a folder is empty");
    return summary;
  }

  async function summarize(hash: Hash, place: number[], isTop: boolean): Promise<Summary> {
    const node = nodeSchema.parse(JSON.parse(new TextDecoder().decode(await read(hash))));
    const parts: Summary[] = [];
    if ("buckets" in node) {
      if (place.length >= MAX_BUCKET_DEPTH) throw new Error("a folder is split too often");
      for (const [index, bucket] of node.buckets.entries())
        if (bucket) parts.push(await checkInner(bucket, [...place, index], isTop));
      if (total(parts).count !== node.count) throw new Error("a folder's count is wrong");
      return total(parts);
    }
    let previous = "";
    for (const [name, entry] of node.entries) {
      if (!isName(name, isTop))
        throw new Error(`the name ${JSON.stringify(name.slice(0, 80))} is unsafe`);
      if (name <= previous || place.some((index, depth) => bucketOf(name, depth) !== index))
        throw new Error(`${JSON.stringify(name)} is listed twice or out of place`);
      previous = name;
      if ("hash" in entry) {
        checkFileSize(name, entry.size);
        if (!(await fits(entry))) throw new Error(`the size of ${JSON.stringify(name)} is wrong`);
        parts.push({ ...A_FILE, longestPath: name.length });
      } else {
        const { files, longestPath } = await checkInner(entry.folder, [], false);
        parts.push({ count: 1, files, longestPath: name.length + 1 + longestPath });
      }
    }
    return total(parts);
  }

  return (snapshot) => check(snapshot, [], true);
}

const total = (parts: Summary[]): Summary => ({
  count: parts.reduce((sum, { count }) => sum + count, 0),
  files: parts.reduce((sum, { files }) => sum + files, 0),
  longestPath: Math.max(0, ...parts.map(({ longestPath }) => longestPath)),
});

function isName(name: string, isTop: boolean): boolean {
  // Inside a folder, "c:" is a name and not a drive.
  const path = isTop || !/^[a-z]:$/i.test(name) ? name : `in/${name}`;
  try {
    return !name.includes("/") && filePath(path) === path;
  } catch {
    return false;
  }
}
