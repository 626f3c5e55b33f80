import { comparePaths } from "../../../../workspace/git/index-file";
import { allOperands, readArguments } from "../arguments";
import { fatal, refused } from "../errors";
import { isSame } from "../objects";
import { Pathspec } from "../pathspec";
import type { Repository } from "../repository";
import { Worktree } from "../worktree";

export async function add(repo: Repository, args: string[]): Promise<void> {
  const given = readArguments(args, "A|all u|update f|force v|verbose n|dry-run N|intent-to-add");
  const { options } = given;
  const paths = new Pathspec(repo, allOperands(given));
  if (options.has("A") && options.has("u"))
    throw fatal("options '-A' and '-u' cannot be used together");
  if (paths.names.length === 0 && !options.has("A", "u"))
    return repo.tell(
      "Nothing specified, nothing added.\nhint: Maybe you wanted to say 'git add .'?\n",
    );

  const work = await Worktree.of(repo);
  const { untracked, ignored } = options.has("u") ? { untracked: [], ignored: [] } : work.others();
  const [missing] = paths
    .unmatched([...work.tracked, ...untracked])
    .filter(({ path }) => !repo.root.exists(path || "."));
  if (missing && !(options.has("f") && ignored.some(missing.matches)))
    throw fatal(`pathspec '${missing.given}' did not match any files`);
  const isNamed = (place: string): boolean =>
    paths.wanted.some(
      ({ path }) => `${path}/`.startsWith(place.replace(/\/?$/, "/")) && !work.entries.has(path),
    );
  // Even by force, packages are added only by name.
  const forced = (options.has("f") ? ignored : [])
    .filter((place) => !/(^|\/)node_modules\/$/.test(place) || isNamed(place))
    .flatMap((place) => [...repo.root.walk(place, (path) => !path.endsWith("/.git"))])
    .filter((path) => repo.root.isFile(path) && !work.entries.has(path));
  const fresh = [...untracked, ...forced].filter(paths.has).sort(comparePaths);
  const nested = fresh.find((path) => path.endsWith("/"));
  if (nested)
    throw refused(
      `adding ${nested}, which is a repository of its own,`,
      `Leave it out with ':!${nested}'.`,
    );

  for (const path of [...work.tracked.filter(paths.has), ...fresh]) {
    const [entry, version] = [work.entries.get(path), await work.version(path)];
    if (entry && !entry.isIntended && isSame(entry, version)) continue;
    if (options.has("v", "n")) await repo.call.print(`${version ? "add" : "remove"} '${path}'\n`);
    if (options.has("n")) continue;
    if (!options.has("N") || !version) await work.add(path);
    else if (!entry)
      work.entries.set(path, {
        path,
        mode: version.mode,
        oid: await repo.objects.write("blob", new Uint8Array()),
        isIntended: true,
      });
  }
  if (!options.has("n")) await work.save();

  const refusedPlaces = options.has("f") ? [] : ignored.filter(isNamed);
  if (refusedPlaces.length === 0) return;
  const names = refusedPlaces.map((place) => `${place.replace(/\/$/, "")}\n`).join("");
  await repo.tell(
    `The following paths are ignored by one of your .gitignore files:\n${names}hint: Use -f if you really want to add them.\n`,
  );
  repo.call.status = 1;
}
