import { type StructuredPatchHunk, structuredPatch } from "diff";
import { formatSize, MEGABYTE, toText } from "../workspace/files";
import { type ReadObject, unlessDropped } from "../workspace/objects";
import type { Difference, FileEntry } from "../workspace/tree";

const MAX_DIFF_MS = 50;

export interface TextDiff {
  summary: string;
  /** None if the file is too large, not text, or no longer stored. */
  hunks: StructuredPatchHunk[];
}

export async function textDiff(
  readObject: ReadObject,
  { path, before, after }: Difference,
): Promise<TextDiff> {
  const textOf = async (file?: FileEntry): Promise<string | undefined> =>
    !file ? "" : file.size > MEGABYTE ? undefined : toText(await readObject(file.hash));
  const texts = await Promise.all([textOf(before), textOf(after)]).catch(unlessDropped);
  if (!texts) return { summary: "An old version is no longer stored", hunks: [] };
  const [from, to] = texts;
  const patch =
    from === undefined || to === undefined
      ? undefined
      : structuredPatch(path, path, from, to, "", "", { context: 3, timeout: MAX_DIFF_MS });
  if (!patch) {
    const sizes = [before, after].map((file) => (file ? formatSize(file.size) : "no file"));
    return { summary: `${sizes.join(" → ")}, too large or not text`, hunks: [] };
  }
  const hunks = patch.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.filter((line) => !line.startsWith("\\")),
  }));
  const count = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;
  return { summary: `+${count("+")} −${count("-")}`, hunks };
}
