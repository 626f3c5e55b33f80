// Differences in the format of `git diff --binary`, which `git apply` reads.
import { structuredPatch } from "diff";
import { zlibSync } from "fflate";
import { Failure } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import { toBytes, toText } from "../files";
import { hashOf, unlessDropped } from "../objects";
import type { Snapshot } from "../snapshot";

type Version = Uint8Array | undefined;

/** Past this, the file is sent whole instead of holding up the page. */
const MAX_DIFF_MS = 200;

const BASE_85 =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BYTES_PER_LINE = 52;

export async function gitPatch(
  from: Snapshot,
  to: Snapshot,
  { signal, onProgress }: Task = {},
): Promise<string> {
  const pace = pacer(signal);
  const differences = await from.diff(to);
  const parts: string[] = [];
  for (const { path, before, after } of differences) {
    await pace();
    const [old, current] = await Promise.all([
      before && from.readObject(before.hash).catch(unlessDropped),
      after && to.readObject(after.hash),
    ]);
    if (before && !old)
      throw new Failure(
        "dropped",
        `A patch needs ${JSON.stringify(path)} as it was added, and that version was dropped. Download a zip instead.`,
      );
    const header = [
      `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}`,
      ...(old ? [] : ["new file mode 100644"]),
      ...(current ? [] : ["deleted file mode 100644"]),
      `index ${await blobId(old)}..${await blobId(current)}`,
    ];
    const body = textBody(path, old, current) ?? binaryBody(current);
    parts.push(`${header.concat(body).join("\n")}\n`);
    onProgress?.(parts.length, differences.length);
  }
  return parts.join("");
}

function textBody(path: string, old: Version, current: Version): string[] | undefined {
  const [from, to] = [old, current].map((bytes) => (bytes ? toText(bytes) : ""));
  if (from === undefined || to === undefined) return undefined;
  if (from === to) return [];
  const patch = structuredPatch("", "", from, to, "", "", { context: 3, timeout: MAX_DIFF_MS });
  // An empty range is named by the line before it.
  const range = (start: number, count: number): string =>
    `${count === 0 ? start - 1 : start},${count}`;
  return (
    patch && [
      `--- ${old ? quoted(`a/${path}`) : "/dev/null"}`,
      `+++ ${current ? quoted(`b/${path}`) : "/dev/null"}`,
      ...patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
        ...lines,
      ]),
    ]
  );
}

function binaryBody(bytes: Uint8Array = new Uint8Array()): string[] {
  const packed = zlibSync(bytes);
  const lines = ["GIT binary patch", `literal ${bytes.length}`];
  for (let at = 0; at < packed.length; at += BYTES_PER_LINE) {
    const piece = packed.subarray(at, at + BYTES_PER_LINE);
    // The first letter is the line's length in bytes: A to Z, then a to z.
    let line = BASE_85.charAt(9 + piece.length);
    for (let index = 0; index < piece.length; index += 4) {
      const word = [0, 1, 2, 3].reduce((sum, byte) => sum * 256 + (piece[index + byte] ?? 0), 0);
      for (let power = 4; power >= 0; power--)
        line += BASE_85.charAt(Math.floor(word / 85 ** power) % 85);
    }
    lines.push(line);
  }
  return [...lines, ""];
}

/** Git applies a binary patch only to the file that has this id. */
async function blobId(bytes: Version): Promise<string> {
  if (!bytes) return "0".repeat(40);
  const blob = new Blob([toBytes(`blob ${bytes.length}\0`), bytes as Uint8Array<ArrayBuffer>]);
  return hashOf(new Uint8Array(await blob.arrayBuffer()), "SHA-1");
}

/** A workspace path has no backslash or control character, so JSON's quoting is git's. */
const quoted = (name: string): string => (/[" ]/.test(name) ? JSON.stringify(name) : name);
