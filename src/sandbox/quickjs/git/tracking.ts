// How a branch stands to the one that it follows.
import { BRANCHES, resolveRef } from "../../../workspace/git/refs";
import type { Repository } from "./repository";

export const shortName = (ref: string): string => ref.replace(/^refs\/(heads|tags|remotes)\//, "");
export const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

export function upstreamOf({ config }: Repository, branch: string | undefined): string | undefined {
  const [remote, ref] = ["remote", "merge"].map((key) => config.get(`branch.${branch}.${key}`));
  if (!remote || !ref) return undefined;
  return remote === "." ? ref : ref.replace(BRANCHES, `refs/remotes/${remote}/`);
}

interface Tracking {
  name: string;
  ahead: number;
  behind: number;
  /** "gone", "ahead 1, behind 2", or nothing. */
  brief: string;
}

export async function trackingOf(
  repo: Repository,
  branch = repo.branch,
): Promise<Tracking | undefined> {
  const upstream = upstreamOf(repo, branch);
  if (!upstream) return undefined;
  const [ours, theirs] = [BRANCHES + branch, upstream].map((ref) => resolveRef(repo.refs, ref));
  const name = shortName(upstream);
  if (!ours || !theirs) return { name, ahead: 0, behind: 0, brief: "gone" };
  const { left, right } = await repo.history.compare([ours], [theirs]);
  const parts = [left.size && `ahead ${left.size}`, right.size && `behind ${right.size}`];
  return { name, ahead: left.size, behind: right.size, brief: parts.filter(Boolean).join(", ") };
}

export async function describeTracking(repo: Repository): Promise<string> {
  const tracking = await trackingOf(repo);
  if (!tracking) return "";
  const { name, ahead, behind, brief } = tracking;
  if (brief === "gone")
    return `Your branch is based on '${name}', but the upstream is gone.\n  (use "git branch --unset-upstream" to fixup)\n`;
  if (ahead && behind)
    return `Your branch and '${name}' have diverged,\nand have ${ahead} and ${behind} different commits each, respectively.\n  (use "git pull" to merge the remote branch into yours)\n`;
  if (ahead)
    return `Your branch is ahead of '${name}' by ${counted(ahead, "commit")}.\n  (use "git push" to publish your local commits)\n`;
  if (behind)
    return `Your branch is behind '${name}' by ${counted(behind, "commit")}, and can be fast-forwarded.\n  (use "git pull" to update your local branch)\n`;
  return `Your branch is up to date with '${name}'.\n`;
}
