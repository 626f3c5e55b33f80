// Skills that come as folders of files: in a workspace, or in an import.
import { messageOf } from "../../base/failure";
import { toText } from "../../workspace/files";
import type { Skipped } from "../../workspace/transfer/incoming";
import { checkLength } from "./limits";
import { parseSkill } from "./parse-skill";
import type { SkillFile } from "./skill-file";

export const NOT_OF_THE_SKILL = /(^|\/)(\.git|node_modules|__pycache__)\//;

export const isSkillPath = (path: string): boolean =>
  /(^|\/)skill\.md$/i.test(path) && !NOT_OF_THE_SKILL.test(path);

/** Reads each SKILL.md among the files. A broken one is set aside, and the others load. */
export async function readSkills(
  files: readonly { path: string; size: number; read(): Promise<Uint8Array> }[],
  topFolder = "",
): Promise<{ skills: (SkillFile & { path: string })[]; skipped: Skipped[] }> {
  const skills = new Map<string, SkillFile & { path: string }>();
  const skipped: Skipped[] = [];
  for (const { path, size, read } of files.filter(({ path }) => isSkillPath(path))) {
    try {
      checkLength("skill", size / 3);
      const text = toText(await read());
      if (text === undefined) throw new Error("It is not UTF-8 text. Save it again as UTF-8.");
      const skill = await parseSkill(text, path.split("/").at(-2) ?? topFolder);
      const first = skills.get(skill.name);
      // Projects often hold a copy for each agent.
      if (!first) skills.set(skill.name, { ...skill, path });
      else if (first.text !== skill.text) throw new Error(`${first.path} has the same name.`);
    } catch (error) {
      skipped.push({ path, reason: messageOf(error) });
    }
  }
  return { skills: [...skills.values()], skipped };
}
