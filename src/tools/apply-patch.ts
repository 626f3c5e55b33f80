import * as z from "zod";
import { Failure, messageOf } from "../base/failure";
import { toText } from "../workspace/files";
import { filePath } from "../workspace/paths";
import type { Snapshot } from "../workspace/snapshot";
import { parsePatch, patchFailure, type Section } from "./patch-format";
import { applyChunks } from "./patch-text";
import { builtInTool } from "./tool";

type Staged = Map<string, string | Uint8Array | null>;

export const applyPatch = builtInTool({
  name: "apply_patch",
  description: `Change several places or files at once, all or nothing. The format:
*** Begin Patch
*** Update File: path
*** Move to: new/path (optional)
@@ a whole line above the change (optional text)
 a kept line; give about three around each change
-a removed line
+an added line
*** Add File: path
+every line
*** Delete File: path
*** End Patch
Added lines with no kept line beside them go at the end of the file.`,
  input: z.object({ patch: z.string() }),
  async run({ patch }, { files }) {
    const staged: Staged = new Map();
    const done: string[] = [];
    for (const section of parsePatch(patch)) {
      try {
        done.push(await stage(section, files, staged));
      } catch (error) {
        const placed = error instanceof Failure && error.code === "bad_patch";
        throw placed ? error : patchFailure(section.lineNumber, messageOf(error));
      }
    }
    return { output: done.join("\n"), files: Object.fromEntries(staged) };
  },
});

/** A section sees what the earlier ones did. Says what it changed. */
async function stage(section: Section, files: Snapshot, staged: Staged): Promise<string> {
  const path = filePath(section.path);
  if (section.type === "Add") {
    staged.set(path, section.lines.map((line) => `${line}\n`).join(""));
    return `Added ${path}`;
  }
  const current = staged.has(path) ? staged.get(path) : await files.read(path);
  if (current == null) throw new Error(`${path} was removed earlier in this patch.`);
  staged.set(path, null);
  if (section.type === "Delete") return `Deleted ${path}`;

  const target = filePath(section.moveTo ?? path);
  if (section.chunks.length === 0) staged.set(target, current);
  else {
    const text = typeof current === "string" ? current : toText(current);
    if (text === undefined) throw new Error(`${path} is not UTF-8 text.`);
    staged.set(target, applyChunks(path, text, section.chunks));
  }
  return target === path ? `Updated ${path}` : `Moved ${path} to ${target}`;
}
