// Which files differ between two sides, and which of them were renamed.
import { comparePaths, SUBMODULE } from "../../../workspace/git/index-file";
import { type Bytes, encode } from "../shell/system/bytes";
import { looksBinary } from "./attributes";
import { isSame, type Version, type Versions } from "./objects";
import type { Repository } from "./repository";

export interface Change {
  path: string;
  before?: Version;
  after?: Version;
  /** `score` is how much stayed, in per cent. */
  renamed?: { from: string; score: number };
}

/** As in git, past this many pairs only exact renames are found. */
const MAX_PAIRS = 1000 * 1000;
const PIECE_BYTES = 64;

const typeOf = ({ mode }: Version): number => mode >> 12;
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export function letterOf({ before, after, renamed }: Change): "A" | "D" | "M" | "R" | "T" {
  if (!before || !after) return before ? "D" : "A";
  return renamed ? "R" : typeOf(before) === typeOf(after) ? "M" : "T";
}

export async function contentOf({ objects }: Repository, version?: Version): Promise<Bytes> {
  if (!version) return new Uint8Array();
  if (version.mode === SUBMODULE) return encode(`Subproject commit ${version.oid}\n`);
  return version.bytes ?? (await objects.read(version.oid)).bytes;
}

export function changesBetween(
  before: Versions,
  after: Versions,
  wanted: (path: string) => boolean = () => true,
): Change[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => !isSame(before.get(path), after.get(path)) && wanted(path))
    .sort(comparePaths)
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }));
}

/** Pairs removed files with added ones that keep at least half of their content. */
export async function withRenames(repo: Repository, changes: Change[]): Promise<Change[]> {
  const removed = new Set(changes.filter(({ after }) => !after));
  const added = new Set(changes.filter(({ before }) => !before));
  const renames = new Map<Change, Change | undefined>();
  function pair(from: Change, to: Change, score: number): void {
    if (!removed.has(from) || !added.delete(to)) return;
    removed.delete(from);
    renames
      .set(from, undefined)
      .set(to, { ...to, before: from.before, renamed: { from: from.path, score } });
  }
  const sameName = (from: Change, to: Change): number =>
    Number(nameOf(from.path) === nameOf(to.path));

  const byContent = Map.groupBy(removed, ({ before }) => before?.oid);
  for (const to of added) {
    const equal = byContent.get(to.after?.oid)?.filter((from) => removed.has(from)) ?? [];
    const from = equal.find((each) => sameName(each, to)) ?? equal[0];
    if (from) pair(from, to, 100);
  }

  if (removed.size * added.size > 0 && removed.size * added.size <= MAX_PAIRS) {
    const measure = async (side: Set<Change>) => {
      const measured = [];
      for (const change of side) {
        const version = change.before ?? change.after;
        if (!version || typeOf(version) !== 0o10) continue;
        const bytes = await contentOf(repo, version);
        measured.push({ change, size: bytes.length, pieces: piecesOf(bytes) });
      }
      return measured;
    };
    const [sources, targets] = [await measure(removed), await measure(added)];
    const candidates: [Change, Change, number][] = [];
    for (const to of targets) {
      for (const from of sources) {
        const larger = Math.max(from.size, to.size);
        if (Math.min(from.size, to.size) * 2 < larger) continue;
        let kept = 0;
        for (const [piece, bytes] of from.pieces)
          kept += Math.min(bytes, to.pieces.get(piece) ?? 0);
        if (kept * 2 >= larger) candidates.push([from.change, to.change, (kept * 100) / larger]);
      }
    }
    // A file that kept its name and most of its content is taken first.
    const rank = ([from, to, score]: [Change, Change, number]): number =>
      score + sameName(from, to) * (score >= 75 ? 100 : 0.0001);
    for (const [from, to, score] of candidates.sort((a, b) => rank(b) - rank(a)))
      pair(from, to, Math.floor(score));
  }
  return changes.flatMap((change) => (renames.has(change) ? (renames.get(change) ?? []) : change));
}

/** How many bytes a file has of each line, by the line's hash. A long line counts as several. */
function piecesOf(bytes: Bytes): Map<number, number> {
  const [pieces, isText] = [new Map<number, number>(), !looksBinary(bytes)];
  let [low, high, length] = [0, 0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (isText && byte === 13 && bytes[at + 1] === 10) continue;
    [low, high] = [((low << 7) ^ (high >>> 25)) + byte, (high << 7) ^ (low >>> 25)];
    if (++length < PIECE_BYTES && byte !== 10) continue;
    // Git's own hash, since lines that collide in it count towards the score.
    const hash = ((low + Math.imul(high, 0x61)) >>> 0) % 107927;
    pieces.set(hash, (pieces.get(hash) ?? 0) + length);
    [low, high, length] = [0, 0, 0];
  }
  return pieces;
}
