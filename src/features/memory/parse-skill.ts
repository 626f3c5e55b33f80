import { failedToLoad } from "../../base/failure";
import type { SkillFile } from "./skill-file";

/** The parser loads on first use. */
export async function parseSkill(text: string, folder?: string): Promise<SkillFile> {
  return (await import("./skill-file").catch(failedToLoad)).parseSkill(text, folder);
}
