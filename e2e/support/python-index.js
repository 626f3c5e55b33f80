// A simple index on loopback. It serves real wheels, and any that a test publishes.
// A test of the real ones begins with `test.skip(...lacking("wheels"))`.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import { fetchWheels, WHEEL_FOLDER, WHEELS } from "../../scripts/test-wheels.js";
import { listen } from "./site.js";

export const sha256 = (bytes) => hash("sha256", bytes);

const projectOf = (file) =>
  file
    .split(/-\d/)[0]
    .toLowerCase()
    .replace(/[-_.]+/g, "-");

/** `id` is "NAME VERSION". Its module has a `VERSION`, and `headers` are lines of its METADATA. */
export function makeWheel(
  id,
  { requires = [], headers = [], files = {}, tag = "py3-none-any" } = {},
) {
  const [name, version] = id.split(" ");
  const module = name.replaceAll("-", "_");
  const lines = [`Name: ${name}`, `Version: ${version}`, ...headers];
  const all = {
    [`${module}.py`]: `VERSION = "${version}"\n`,
    [`${module}-${version}.dist-info/METADATA`]: [
      ...lines,
      ...requires.map((each) => `Requires-Dist: ${each}`),
    ].join("\n"),
    ...files,
  };
  const entries = Object.entries(all).map(([path, text]) => [path, strToU8(text)]);
  const bytes = zipSync(Object.fromEntries(entries), { mtime: "2026-01-31" });
  return { file: `${module}-${version}-${tag}.whl`, bytes };
}

const metadataOf = (bytes) =>
  Object.values(unzipSync(bytes, { filter: ({ name }) => /^[^/]+\/METADATA$/.test(name) }))[0];

function htmlOf(files) {
  const attribute = (name, value) =>
    value ? ` ${name}="${value.replaceAll(">", "&gt;").replaceAll("<", "&lt;")}"` : "";
  const anchors = files.map(
    ({ filename, url, hashes, yanked, ...rest }) =>
      `<a href="${url}${hashes.sha256 ? `#sha256=${hashes.sha256}` : ""}"${[
        attribute("data-requires-python", rest["requires-python"]),
        attribute("data-core-metadata", rest["core-metadata"] && "true"),
        yanked ? ' data-yanked=""' : "",
      ].join("")}>${filename}</a><br>`,
  );
  return `<!doctype html>\n${anchors.join("\n")}`;
}

/**
 * `url` is for `packages.python`, and `requests` has each path that was asked for. With `isApart`,
 * the files are on a second host. `hasMetadata` serves each wheel's METADATA beside it.
 */
export async function startPythonIndex({
  hasReal = true,
  isHtml = false,
  isApart = false,
  hasMetadata = false,
} = {}) {
  const files = new Map();

  async function answer(request, response) {
    index.requests.push(request.url);
    if (await index.intercept?.(request, response)) return;
    response.setHeader("access-control-allow-origin", "*");
    const [, folder, name = ""] = decodeURIComponent(request.url).split("/");
    if (folder === "files") {
      const bytes = files.get(name.replace(/\.metadata$/, ""))?.bytes;
      if (!bytes) return response.writeHead(404).end();
      return response.end(name.endsWith(".metadata") ? metadataOf(bytes) : bytes);
    }
    const listed = [...files].filter(([file]) => projectOf(file) === name);
    if (!request.url.endsWith("/") || listed.length === 0) return response.writeHead(404).end();
    const links = listed.map(([filename, { bytes, fields }]) => ({
      filename,
      url: `${isApart ? fileHost.url : "../.."}/files/${encodeURIComponent(filename)}`,
      hashes: { sha256: sha256(bytes) },
      "core-metadata": hasMetadata,
      ...fields,
    }));
    response.setHeader(
      "content-type",
      isHtml ? "text/html" : "application/vnd.pypi.simple.v1+json",
    );
    response.end(isHtml ? htmlOf(links) : JSON.stringify({ files: links }));
  }

  const server = await listen(answer);
  const fileHost = isApart ? await listen(answer) : server;
  const index = {
    url: `${server.url}/simple/`,
    filesUrl: `${fileHost.url}/files/`,
    requests: [],
    /** Gives true if it has answered the request itself. */
    intercept: undefined,
    /** `fields` are those of its link in the JSON form, such as `yanked` and `hashes`. */
    add({ file, bytes }, fields = {}) {
      files.set(file, { bytes, fields });
      return sha256(bytes);
    },
    /** Takes what `makeWheel` does, and gives the wheel's hash. */
    publish: (id, options, fields) => index.add(makeWheel(id, options), fields),
    close() {
      server.close();
      fileHost.close();
    },
  };
  if (hasReal && fetchWheels())
    for (const file of WHEELS) index.add({ file, bytes: readFileSync(join(WHEEL_FOLDER, file)) });
  return index;
}

/** For `test.extend`. */
export const pythonIndexFixture = {
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  pythonIndex: async ({}, use) => {
    const index = await startPythonIndex();
    await use(index);
    index.close();
  },
};
