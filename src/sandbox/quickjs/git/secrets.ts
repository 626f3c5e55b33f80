// A secret that the import left out may still be in the history. It must not be shown in passing.
import { isSecretPath } from "../../../workspace/secrets";
import { refused } from "./errors";
import type { Repository } from "./repository";

export const WITHHELD = "Its name says that it holds secrets, and the import left it out.";

export const isWithheld = async (repo: Repository, path: string): Promise<boolean> =>
  isSecretPath(path) &&
  (await repo.index()).some((entry) => entry.path === path && entry.isLeftOut);

export async function refuseSecret(repo: Repository, path: string): Promise<void> {
  if (await isWithheld(repo, path)) throw refused(`reading ${path}`, WITHHELD);
}
