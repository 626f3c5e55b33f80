// Names for commits and other objects, such as main~2, v1^{tree} and HEAD:src/a.js.
import { BRANCHES, resolveRef } from "../../../workspace/git/refs";
import { decode } from "../shell/system/bytes";
import type { Arguments } from "./arguments";
import { fatal, refused } from "./errors";
import { fieldsOf } from "./history";
import { EMPTY_TREE, FOLDER, type Kind } from "./objects";
import { fromTop, Pathspec } from "./pathspec";
import type { Repository } from "./repository";
import { upstreamOf } from "./tracking";

export const fullNameOf = ({ refs }: Repository, name: string): string | undefined =>
  ["", "refs/", "refs/tags/", BRANCHES, "refs/remotes/"]
    .map((prefix) => prefix + name)
    .concat(`refs/remotes/${name}/HEAD`)
    .find((full) => resolveRef(refs, full));

/** Follows tags, and from a commit to its tree. */
export async function peel(
  repo: Repository,
  oid: string,
  wanted?: string,
): Promise<string | undefined> {
  const { kind, bytes } = await repo.objects.read(oid);
  if (wanted ? kind === wanted : kind !== "tag") return oid;
  const field = { tag: "object", commit: "tree", tree: "", blob: "" }[kind];
  const [next] = field ? fieldsOf(decode(bytes)).all(field) : [];
  return next && peel(repo, next, wanted);
}

export async function resolve(
  repo: Repository,
  text: string,
  wanted?: Kind,
): Promise<string | undefined> {
  const [revision = "", path] = text.split(/:(.*)/s);
  const oid = await (path === undefined ? follow(repo, revision) : fileAt(repo, revision, path));
  return oid && wanted ? peel(repo, oid, wanted) : oid;
}

async function follow(repo: Repository, text: string): Promise<string | undefined> {
  const [, rest, step, count, kind] = /^(.+)(?:([~^])(\d*)|\^\{(\w*)\})$/.exec(text) ?? [];
  if (rest === undefined) return named(repo, text);
  let oid = await follow(repo, rest);
  oid &&= await peel(repo, oid, kind ?? "commit");
  const number = Number(count || 1);
  const [times, parent] = step === "~" ? [number, 0] : [step && number ? 1 : 0, number - 1];
  for (let left = times; left > 0 && oid; left--)
    oid = (await repo.history.commit(oid)).parents[parent];
  return oid;
}

function named(repo: Repository, name: string): string | undefined {
  const [, branch] = /^(.*)@\{u(?:pstream)?\}$/.exec(name) ?? [];
  if (branch !== undefined) {
    const local = /^(HEAD)?$/.test(branch) ? repo.branch : branch;
    const upstream = upstreamOf(repo, local);
    if (!upstream) throw fatal(`no upstream configured for branch '${local}'`);
    return resolveRef(repo.refs, upstream);
  }
  if (/@\{|\^[!@{-]/.test(name))
    throw refused(`the revision ${name}`, "Name a commit, a branch or a tag.");
  const full = fullNameOf(repo, name === "@" ? "HEAD" : name);
  if (full) return resolveRef(repo.refs, full);
  if (name === EMPTY_TREE) return name;
  const found = /^[\da-f]{4,40}$/i.test(name) ? repo.objects.startingWith(name.toLowerCase()) : [];
  if (found.length > 1) throw fatal(`short object ID ${name} is ambiguous`);
  return found[0];
}

async function fileAt(
  repo: Repository,
  revision: string,
  given: string,
): Promise<string | undefined> {
  const [, stage = 0, name = ""] = (revision ? /()(.*)/s : /(?:([0-3]):)?(.*)/s).exec(given) ?? [];
  const path = /^\.\.?\//.test(name) ? fromTop(repo, name) : name;
  repo.refuseSecret(path);
  if (!revision)
    return (await repo.index()).find((e) => e.path === path && e.stage === Number(stage))?.oid;
  const tree = await resolve(repo, revision, "tree");
  if (!tree) return undefined;
  let entry = { mode: FOLDER, oid: tree };
  for (const part of path.split("/").filter(Boolean)) {
    const inner = entry.mode === FOLDER && (await repo.objects.tree(entry.oid)).get(part);
    const problem = repo.root.exists(path) ? "exists on disk, but not in" : "does not exist in";
    if (!inner) throw fatal(`path '${path}' ${problem} '${revision}'`);
    entry = inner;
  }
  return entry.oid;
}

/** One object, with `isExcluded` for ^A, or the range from another to it. */
export interface Revision {
  name: string;
  oid: string;
  isExcluded?: boolean;
  from?: string;
  /** It has three dots. */
  isSymmetric?: boolean;
}

async function revisionOf(repo: Repository, name: string): Promise<Revision | undefined> {
  const [, left, dots, right] = /^([^:]*?)(\.\.\.?)([^:]*)$/.exec(name) ?? [];
  if (!dots || name === "..") {
    const oid = await resolve(repo, name.replace(/^\^/, ""));
    return oid ? { name, oid, isExcluded: name.startsWith("^") } : undefined;
  }
  const [from, oid] = [
    await resolve(repo, left || "HEAD", "commit"),
    await resolve(repo, right || "HEAD", "commit"),
  ];
  return from && oid ? { name, oid, from, isSymmetric: dots === "..." } : undefined;
}

const SEPARATE = `Use '--' to separate paths from revisions, like this:
'git <command> [<revision>...] -- [<file>...]'`;

/** Without `--`, revisions come first, and each path must exist. */
export async function revisionsAndPaths(
  repo: Repository,
  { options: { operands }, paths }: Arguments,
): Promise<{ revisions: Revision[]; paths: Pathspec }> {
  const revisions: Revision[] = [];
  const { exists } = repo.here;
  for (const name of operands) {
    const revision = /^:[!^/(]/.test(name) ? undefined : await revisionOf(repo, name);
    if (!revision && paths) throw fatal(`bad revision '${name}'`);
    if (!revision) break;
    if (!paths && exists(name))
      throw fatal(`ambiguous argument '${name}': both revision and filename\n${SEPARATE}`);
    revisions.push(revision);
  }
  const rest = operands.slice(revisions.length);
  const unknown = rest.find((name) => !exists(name) && !/[*?[]|^:[!^/(]/.test(name));
  if (unknown !== undefined)
    throw fatal(
      `ambiguous argument '${unknown}': unknown revision or path not in the working tree.\n${SEPARATE}`,
    );
  return { revisions, paths: new Pathspec(repo, paths ?? rest) };
}
