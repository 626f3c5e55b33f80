// Opens and repacks archives as another program would.
import { createHash } from "node:crypto";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

export const MANIFEST = "fumehood-archive.json";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Everything in an archive, as one text to search. */
export const textOf = (archive) =>
  Object.values(unzipSync(archive))
    .map((bytes) => strFromU8(bytes))
    .join("\n");

export function unpack(archive) {
  const files = unzipSync(archive);
  const manifest = JSON.parse(strFromU8(files[MANIFEST]));
  const logs = manifest.logs.map(({ id }) =>
    strFromU8(files[`logs/${id}.jsonl`])
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  return { files, manifest, logs };
}

/** `change` edits the parts in place. The logs' hashes are then made right again. */
export function edited(archive, change) {
  const { files, manifest, logs } = unpack(archive);
  function addObject(content) {
    const bytes = strToU8(typeof content === "string" ? content : JSON.stringify(content));
    files[`objects/${sha256(bytes)}`] = bytes;
    return sha256(bytes);
  }
  change({ files, manifest, logs, events: logs[0], addObject });
  for (const [index, log] of manifest.logs.entries()) {
    const bytes = strToU8(logs[index].map((event) => `${JSON.stringify(event)}\n`).join(""));
    files[`logs/${log.id}.jsonl`] = bytes;
    log.sha256 = sha256(bytes);
  }
  return zipSync({ ...files, [MANIFEST]: strToU8(JSON.stringify(manifest)) });
}
