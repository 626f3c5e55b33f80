import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listen } from "../site.js";

/** An npm registry in which every name is a package whose function greets. */
export async function startRegistry() {
  const site = await listen((request, response) => {
    const [, name, tarball] = /^\/([\w-]+)(\/.*\.tgz)?$/.exec(request.url) ?? [];
    if (!name) return response.writeHead(404).end();
    if (tarball) return response.end(pack(name));
    const version = {
      name,
      version: "1.0.0",
      dist: { tarball: `${site.url}/${name}/-/${name}-1.0.0.tgz` },
    };
    response.end(
      JSON.stringify({ name, "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } }),
    );
  });
  return site;
}

function pack(name) {
  const folder = mkdtempSync(join(tmpdir(), "package-"));
  mkdirSync(join(folder, "package"));
  writeFileSync(join(folder, "package/package.json"), JSON.stringify({ name, version: "1.0.0" }));
  writeFileSync(join(folder, "package/index.js"), `module.exports = () => "Hello from ${name}";`);
  const bytes = execFileSync("tar", ["-czf", "-", "package"], { cwd: folder });
  rmSync(folder, { recursive: true });
  return bytes;
}
