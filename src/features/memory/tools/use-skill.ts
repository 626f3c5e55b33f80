import * as z from "zod";
import { quoted } from "../../../agent/notices";
import { Failure } from "../../../base/failure";
import type { SkillRecord } from "../../../storage/memory-records";
import { builtInTool, type Tool, type ToolContext, type ToolResult } from "../../../tools/tool";
import { toBytes } from "../../../workspace/files";
import { folderPrefix } from "../../../workspace/paths";
import { Snapshot } from "../../../workspace/snapshot";
import { loadBuiltInSkill } from "../built-in-skills";
import { COPIED_SKILLS, type Guides } from "../workspace-guides";

const MAX_LISTED_FILES = 30;

/** How skills that were written for other agents name their own folder. */
const OWN_FOLDER = /\$\{(?:CLAUDE_)?SKILL_DIR\}|\{baseDir\}/g;

export interface AvailableSkills {
  inWorkspace: Guides["skills"];
  stored: readonly SkillRecord[];
  builtIn: readonly string[];
}

export const useSkill = (skills: () => Promise<AvailableSkills>): Tool =>
  builtInTool({
    name: "use_skill",
    description: "Read a skill from the list. An empty name lists them all.",
    input: z.object({ name: z.string() }),
    async run({ name }, context) {
      const { inWorkspace, stored, builtIn } = await skills();
      const local = inWorkspace.find((skill) => skill.name === name);
      if (local) return show(local.text, folderPrefix(local.path).slice(0, -1), context.files);
      const skill = stored.find((each) => each.name === name);
      if (skill) return copyIn(skill, context);
      if (builtIn.includes(name)) return copyInBuiltIn(name, context);

      const shipped = await Promise.all(builtIn.map(loadBuiltInSkill));
      const all = [...inWorkspace, ...stored, ...shipped].map(
        (each) => `- ${quoted(each.name)}: ${quoted(each.description)}`,
      );
      if (name === "") return { output: all.join("\n") };
      throw new Failure(
        "not_found",
        `There is no skill named ${quoted(name)}. There are:\n${all.join("\n")}`,
      );
    },
  });

/** Its scripts and references have to be in the workspace for a sandbox to reach them. */
async function copyIn(
  { name, text, snapshot }: { name: string; text: string; snapshot?: string },
  { files }: ToolContext,
): Promise<ToolResult> {
  if (!snapshot) return { output: text };
  const folder = `${COPIED_SKILLS}/${name.replace(/[^\p{L}\p{N}_-]+/gu, "-")}`;
  const copies: Record<string, Uint8Array> = {};
  for (const { path, hash } of await new Snapshot(files.readObject, snapshot).list()) {
    const copy = `${folder}/${path}`;
    if ((await files.stat(copy))?.hash !== hash) copies[copy] = await files.readObject(hash);
  }
  return { ...(await show(text, folder, await files.with(copies))), files: copies };
}

/** Its text gives whole paths, so it needs no note. */
async function copyInBuiltIn(name: string, context: ToolContext): Promise<ToolResult> {
  const { text, files } = await loadBuiltInSkill(name);
  const copies: Record<string, Uint8Array> = {};
  for (const [file, content] of Object.entries(files)) {
    const copy = `${COPIED_SKILLS}/${name}/${file}`;
    // One that is there may have been edited.
    if (!(await context.files.stat(copy))) copies[copy] = toBytes(content);
  }
  return { output: text, files: copies };
}

async function show(text: string, folder: string, files: Snapshot): Promise<ToolResult> {
  const paths = (await files.list(folder)).map(({ path }) => quoted(path));
  const more = paths.length > MAX_LISTED_FILES ? ", and more" : "";
  const note = `[Its paths are relative to ${quoted(folder || ".")}, which has ${paths.slice(0, MAX_LISTED_FILES).join(", ")}${more}. If it names a tool or a program that you lack, do that step with those that you have.]`;
  return { output: `${note}\n${text.replace(OWN_FOLDER, () => folder || ".")}` };
}
