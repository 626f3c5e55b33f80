// What a project says to agents: AGENTS.md, and skills, wherever in it they are.
import { Queue } from "../../base/queue";
import { Snapshot } from "../../workspace/snapshot";
import type { Skipped } from "../../workspace/transfer/incoming";
import type { SkillFile } from "./skill-file";
import { isSkillPath, readSkills } from "./skill-folders";

/** Where a stored skill's files go when it is used. */
export const COPIED_SKILLS = ".skills";

const MAX_SKILLS = 500;

const isAgentsPath = (path: string): boolean =>
  /(^|\/)agents\.md$/i.test(path) && !/(^|\/)node_modules\//.test(path);

export interface Guides {
  /** The shallowest first. */
  agentsPaths: string[];
  skills: (SkillFile & { path: string })[];
  skipped: Skipped[];
}

/** Follows one workspace by its differences, so that a turn does not walk every file. */
export class WorkspaceGuides {
  readonly #queue = new Queue();
  readonly #sizes = new Map<string, number>();
  #seen: Snapshot | undefined;
  #guides: Guides = { agentsPaths: [], skills: [], skipped: [] };

  of(files: Snapshot): Promise<Guides> {
    return this.#queue.run(async () => {
      const differences = await (this.#seen ?? new Snapshot(files.readObject)).diff(files);
      const relevant = differences.filter(
        ({ path }) =>
          (isAgentsPath(path) || isSkillPath(path)) && !path.startsWith(`${COPIED_SKILLS}/`),
      );
      for (const { path, after } of relevant) {
        if (after) this.#sizes.set(path, after.size);
        else this.#sizes.delete(path);
      }
      if (relevant.length > 0) this.#guides = await this.#read(files);
      this.#seen = files;
      return this.#guides;
    });
  }

  async #read(files: Snapshot): Promise<Guides> {
    const depth = (path: string): number => path.split("/").length;
    const paths = [...this.#sizes.keys()].sort((a, b) => depth(a) - depth(b) || (a < b ? -1 : 1));
    const skillFiles = paths
      .filter(isSkillPath)
      .slice(0, MAX_SKILLS)
      .map((path) => ({ path, size: this.#sizes.get(path) ?? 0, read: () => files.read(path) }));
    return { agentsPaths: paths.filter(isAgentsPath), ...(await readSkills(skillFiles)) };
  }
}
