import { unlessDropped } from "../objects";
import type { Snapshot } from "../snapshot";

/** By full name, HEAD included. A value is an object's id, or "ref: " and another name. */
export type Refs = Map<string, string>;

export const BRANCHES = "refs/heads/";

export function refsOf(packed: string, loose: Iterable<[name: string, text: string]>): Refs {
  const refs: Refs = new Map();
  for (const [, oid = "", name = ""] of packed.matchAll(/^([\da-f]+) (\S+)/gm)) refs.set(name, oid);
  for (const [name, text] of loose) refs.set(name, text.trim());
  return refs;
}

/** The name that a symbolic ref points to. */
export const targetOf = (refs: Refs, name: string): string | undefined =>
  /^ref: (.*)/.exec(refs.get(name) ?? "")?.[1];

export function resolveRef(refs: Refs, name: string): string | undefined {
  const value = refs.get(targetOf(refs, name) ?? name);
  return value && /^[\da-f]+$/.test(value) ? value : undefined;
}

/** A ref that keeps `name` from being made, as "a" does "a/b". */
export const inTheWayOf = (refs: Refs, name: string): string | undefined =>
  [...refs.keys()].find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));

/** Empty where there is no such file. */
export async function textIn(files: Snapshot, path: string): Promise<string> {
  const file = await files.stat(path);
  return new TextDecoder().decode(file && (await files.readObject(file.hash).catch(unlessDropped)));
}

/** `folder` is a `.git`, with a last slash. */
export async function refsIn(files: Snapshot, folder: string): Promise<Refs> {
  const names = (await files.listAll(`${folder}refs`)).map(({ path }) => path.slice(folder.length));
  const loose = ["HEAD", ...names].map(
    async (name): Promise<[string, string]> => [name, await textIn(files, folder + name)],
  );
  return refsOf(await textIn(files, `${folder}packed-refs`), await Promise.all(loose));
}
