import * as z from "zod";
import { Failure, messageOf } from "../base/failure";
import { type FileChanges, toText } from "../workspace/files";
import { filePath } from "../workspace/paths";
import type { Snapshot } from "../workspace/snapshot";
import { type Chunk, parsePatch, patchFailure, type Section } from "./patch-format";
import { applyChunks } from "./patch-text";
import { builtInTool } from "./tool";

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
  async run({ patch }, context) {
    let { files } = context;
    const staged: FileChanges = Object.create(null);
    const done: string[] = [];
    // A section sees what the earlier ones did.
    for (const section of parsePatch(patch)) {
      try {
        const { changes, summary } = await carryOut(section, files, staged);
        files = await files.with(changes);
        Object.assign(staged, changes);
        done.push(summary);
      } catch (error) {
        const placed = error instanceof Failure && error.code === "bad_patch";
        throw placed ? error : patchFailure(section.lineNumber, messageOf(error));
      }
    }
    return { output: done.join("\n"), files: { ...staged } };
  },
});

async function carryOut(
  section: Section,
  files: Snapshot,
  staged: FileChanges,
): Promise<{ changes: FileChanges; summary: string }> {
  const path = filePath(section.path);
  if (section.type === "Add") {
    return {
      changes: { [path]: section.lines.map((line) => `${line}\n`).join("") },
      summary: (await files.stat(path))
        ? `Replaced ${path}, which already existed`
        : `Added ${path}`,
    };
  }
  if (staged[path] === null) throw new Error(`${path} was removed earlier in this patch.`);
  const current = staged[path] ?? (await files.read(path));
  if (section.type === "Delete") return { changes: { [path]: null }, summary: `Deleted ${path}` };

  const { moveTo = path, chunks } = section;
  const target = filePath(moveTo);
  if (target !== path) await checkIsFree(target, files);
  else if (chunks.length === 0) throw new Error(`Moving ${path} onto itself changes nothing.`);
  return {
    changes: { [path]: null, [target]: chunks.length > 0 ? edit(path, current, chunks) : current },
    summary: target === path ? `Updated ${path}` : `Moved ${path} to ${target}`,
  };
}

async function checkIsFree(target: string, files: Snapshot): Promise<void> {
  if (!(await files.has(target))) return;
  throw new Error(
    (await files.stat(target))
      ? `${target} already exists, and the move would overwrite it. Choose another name, or put "*** Delete File: ${target}" before the move.`
      : `${target} is a folder. Give the file's whole new path.`,
  );
}

function edit(path: string, content: string | Uint8Array, chunks: Chunk[]): string {
  const text = typeof content === "string" ? content : toText(content);
  if (text === undefined) throw new Error(`${path} is not UTF-8 text.`);
  return applyChunks(path, text, chunks);
}
