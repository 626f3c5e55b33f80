import { type StructuredPatchHunk, structuredPatch } from "diff";
import { formatSize, MEGABYTE, toText } from "../workspace/files";
import type { ReadObject } from "../workspace/objects";
import type { Difference, FileEntry } from "../workspace/tree";

const MAX_DIFF_MS = 50;

export interface TextDiff {
  summary: string;
  /** None if the file is too large or not text. */
  hunks: StructuredPatchHunk[];
}

export async function textDiff(
  readObject: ReadObject,
  { path, before, after }: Difference,
): Promise<TextDiff> {
  const textOf = async (file?: FileEntry): Promise<string | undefined> =>
    !file ? "" : file.size > MEGABYTE ? undefined : toText(await readObject(file.hash));
  const [from, to] = await Promise.all([textOf(before), textOf(after)]);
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
