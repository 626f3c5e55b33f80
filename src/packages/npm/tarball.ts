// Checks a package's tarball and unpacks it. None of its code runs.
import { createTarDecoder } from "modern-tar";
import { Failure, messageOf } from "../../base/failure";
import { toPack } from "../../base/platform";
import type { CachedPackage } from "../../storage/packages";
import { checkFileSize } from "../../workspace/files";
import { type PackedFiles, packParts } from "../pack";
import { manifestSchema, parseFile } from "./manifest";

type Bytes = Uint8Array<ArrayBuffer>;
type Named = Pick<CachedPackage, "name" | "version" | "hash">;

/** `count` hears of each file before it is read, and may throw. */
export async function unpackTarball(
  named: Named,
  tarball: Bytes,
  count: (bytes: number) => void,
): Promise<CachedPackage> {
  const what = `${named.name}@${named.version}`;
  const [kind = ""] = named.hash.split("-");
  const digest = new Uint8Array(await crypto.subtle.digest(kind.replace("sha", "SHA-"), tarball));
  if (named.hash !== `${kind}-${btoa(String.fromCharCode(...digest))}`)
    throw new Failure("bad_hash", `${what} does not have the hash that it should: ${named.hash}.`);

  const files = await filesIn(tarball, what, count).catch((error: unknown) => {
    if (error instanceof Failure) throw error;
    throw new Failure("bad_package", `${what} is damaged: ${messageOf(error)}`);
  });
  const text = new TextDecoder().decode(files.get("package.json"));
  const parts = packParts(files);
  return {
    ...named,
    manifest: parseFile(`The package.json of ${what}`, text, manifestSchema),
    isNative: [...files.keys()].some((path) => path === "binding.gyp" || path.endsWith(".node")),
    size: parts.reduce((sum, { length }) => sum + length, 0),
    pack: toPack(parts),
  };
}

async function filesIn(
  tarball: Bytes,
  what: string,
  count: (bytes: number) => void,
): Promise<PackedFiles> {
  const files: PackedFiles = new Map();
  const entries = new Blob([tarball])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(createTarDecoder({ strict: true }))
    .getReader();
  try {
    for (let next = await entries.read(); !next.done; next = await entries.read()) {
      const { header, body } = next.value;
      const names = header.name.normalize().split(/[/\\]/);
      if (names.includes("..") || /^([/\\]|[a-z]:)/i.test(header.name))
        throw new Failure(
          "bad_package",
          `${what} has a path that leaves its folder: ${header.name}`,
        );
      // All is in one folder, usually "package". Like npm, this leaves links out.
      const path = names
        .filter((name) => name !== "" && name !== ".")
        .slice(1)
        .join("/");
      checkFileSize(`${what}'s ${path}`, header.size);
      count(header.size);
      if (header.type !== "file" || path === "") await body.cancel();
      else files.set(path, await bytesOf(body, header.size));
    }
    return files;
  } finally {
    entries.cancel().catch(() => {});
  }
}

async function bytesOf(body: ReadableStream<Uint8Array>, size: number): Promise<Bytes> {
  const [bytes, reader] = [new Uint8Array(size), body.getReader()];
  for (let end = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    bytes.set(next.value, end);
    end += next.value.length;
  }
  return bytes;
}
