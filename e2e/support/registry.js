// An npm registry on loopback. It serves the real tarballs that the two lock files name, which
// `npm ci` has left in npm's cache, and any package that a test publishes.
import { execSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { listen } from "./site.js";

let npmCache;

function fromNpmCache(integrity) {
  npmCache ??= execSync("npm config get cache").toString().trim();
  const [kind, base64] = integrity.split("-");
  const hex = Buffer.from(base64, "base64").toString("hex");
  const path = [hex.slice(0, 2), hex.slice(2, 4), hex.slice(4)];
  return readFileSync(join(npmCache, "_cacache/content-v2", kind, ...path));
}

/** `locks` come first for "latest". Like npm's own, it sends no CORS header with a 404. */
export async function startRegistry(
  locks = ["e2e/packages/package-lock.json", "package-lock.json"],
) {
  const packages = new Map();
  const add = (manifest, integrity, tarball, isLatest) => {
    const { name, version } = manifest;
    if (!packages.has(name)) packages.set(name, { latest: version, releases: new Map() });
    if (isLatest) packages.get(name).latest = version;
    packages.get(name).releases.set(version, { manifest, integrity, tarball });
  };
  for (const lock of locks) {
    const entries = Object.entries(JSON.parse(readFileSync(lock, "utf8")).packages);
    for (const [place, { integrity, ...entry }] of entries.sort(([a], [b]) => a.length - b.length))
      if (integrity) {
        const name = place.split("node_modules/").at(-1);
        add({ name, ...entry }, integrity, () => fromNpmCache(integrity));
      }
  }

  const server = await listen(async (request, response) => {
    registry.requests.push({ method: request.method, url: request.url, headers: request.headers });
    if (await registry.intercept?.(request, response)) return;
    const [name, file] = decodeURIComponent(request.url.slice(1)).split("/-/");
    const { latest, releases } = packages.get(name) ?? {};
    const fileOf = (version) => `${name.split("/").at(-1)}-${version}.tgz`;
    const [, release] = [...(releases ?? [])].find(([version]) => fileOf(version) === file) ?? [];
    if (!releases || (file && !release)) return response.writeHead(404).end();
    response.setHeader("access-control-allow-origin", "*");
    if (release) return response.end(release.tarball());
    const versions = [...releases].map(([version, { manifest, integrity }]) => [
      version,
      { ...manifest, dist: { integrity, tarball: `${server.url}/${name}/-/${fileOf(version)}` } },
    ]);
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({ name, "dist-tags": { latest }, versions: Object.fromEntries(versions) }),
    );
  });

  const registry = {
    ...server,
    requests: [],
    /** Gives true if it has answered the request itself. */
    intercept: undefined,
    /** Its main file gives "NAME@VERSION". `integrity` is what the registry is to claim. */
    async publish(id, fields = {}, files = {}, integrity = undefined) {
      const [, name, version] = /^(.+)@(.+)$/.exec(id);
      const manifest = { name, version, ...fields };
      const all = {
        "package.json": JSON.stringify(manifest),
        "index.js": `module.exports = ${JSON.stringify(id)}`,
        ...files,
      };
      const entries = Object.entries(all).map(([path, text]) => {
        const body = Buffer.from(text);
        return { header: { name: `package/${path}`, size: body.length }, body };
      });
      registry.publishTarball(manifest, gzipSync(await packTar(entries)), integrity);
    },
    publishTarball(manifest, bytes, integrity = `sha512-${hash("sha512", bytes, "base64")}`) {
      add(manifest, integrity, () => bytes, true);
    },
  };
  return registry;
}
