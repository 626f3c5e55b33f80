import type { Snapshot } from "../../workspace/snapshot";

/** How the names end of the files that may hold a part of a database, beside it. */
export const JOURNALS = ["-wal", "-journal"];

/** Those that are there, each with the ending of its name. */
export type Journals = [ending: string, bytes: Uint8Array][];

export const journalsOf = (
  path: string,
  read: (path: string) => Uint8Array | undefined,
): Journals =>
  JOURNALS.flatMap((ending): Journals => {
    const bytes = read(path + ending);
    return bytes ? [[ending, bytes]] : [];
  });

/** The ending and the hash of each. */
export async function findJournals(files: Snapshot, path: string): Promise<string[][]> {
  // A path that is too long to have one is refused.
  const found = await Promise.all(JOURNALS.map((end) => files.stat(path + end).catch(() => {})));
  return JOURNALS.flatMap((ending, at) => (found[at] ? [[ending, found[at].hash]] : []));
}

export const readJournals = (files: Pick<Snapshot, "readObject">, found: string[][]) =>
  Promise.all(
    found.map(
      async ([ending = "", hash = ""]): Promise<Journals[number]> => [
        ending,
        await files.readObject(hash),
      ],
    ),
  );
