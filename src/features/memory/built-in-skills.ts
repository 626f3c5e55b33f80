// Each folder of built-in/ is a skill. The model is told only its name, so that must say what it is for.
import { loadFailure } from "../../base/failure";
import type { Offer } from "../../tools/tool";
import { parseSkill } from "./parse-skill";
import type { SkillFile } from "./skill-file";

const loaders = Object.entries(
  import.meta.glob<string>("./built-in/*/*", { query: "?raw", import: "default" }),
).map(([path, load]) => {
  const [skill = "", file = ""] = path.split("/").slice(-2);
  return { skill, file, load };
});

export const BUILT_IN_SKILLS: readonly string[] = [...new Set(loaders.map(({ skill }) => skill))];

/** Their steps use these. */
export const SKILL_TOOLS = ["shell", "write_file"];

/** They are tested in QuickJS, install packages, and have too many steps for a small model. */
export const suitsBuiltInSkills = ({
  sandbox,
  canInstall,
  isSmall,
}: Pick<Offer, "sandbox" | "canInstall" | "isSmall">): boolean =>
  sandbox.usesPackages === true && canInstall && !isSmall;

/** `files` are the others in its folder. */
export async function loadBuiltInSkill(
  name: string,
): Promise<SkillFile & { files: Record<string, string> }> {
  const entries = await Promise.all(
    loaders
      .filter(({ skill }) => skill === name)
      .map(async ({ file, load }) => [file, await load()] as const),
  ).catch((error: unknown) => Promise.reject(loadFailure(error)));
  const { "SKILL.md": text = "", ...files } = Object.fromEntries(entries);
  return { ...(await parseSkill(text, name)), files };
}
