// A project outside the checkout that installs the package, as its users do.
import { execFile, spawn } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, symlink, utimes, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

/** The consumer's own packages. They are linked from the checkout, so that nothing is downloaded. */
const LINKED = ["react", "react-dom", "@types/react", "@types/react-dom"];

export const VITE = resolve("node_modules/vite/bin/vite.js");
export const TSC = resolve("node_modules/typescript/bin/tsc6");

const env = {
  ...process.env,
  NO_COLOR: "1",
  FORCE_COLOR: undefined,
  // The cache that `npm ci` filled has all that the build needs.
  npm_config_offline: "true",
  // `npm test` hands down the checkout's .npmrc, which a consumer does not have.
  npm_config_strict_allow_scripts: undefined,
};

/** Gives what the command printed. If it fails, the error has that too. */
export async function run(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env })).stdout;
  } catch (error) {
    throw new Error(error.message + error.stdout);
  }
}

/** What a fresh clone would hold if all changes were committed. */
async function copyCheckout(folder) {
  const listed = await run(".", "git", "ls-files", "-z", "-co", "--exclude-standard");
  const paths = listed.split("\0").filter(existsSync);
  await Promise.all(
    paths.map((path) => cp(path, join(folder, path), { preserveTimestamps: true })),
  );
}

/** Each makes something that `npm install` takes out of a copy of the checkout. */
export const SOURCES = {
  async pack(clone) {
    // The other source tries the build on packages that are freshly installed.
    await symlink(resolve("node_modules"), join(clone, "node_modules"));
    // A lockfile that looked new would have the linked packages installed again, under other tests.
    await utimes(join(clone, "package-lock.json"), 0, 0);
    await run(clone, "npm", "pack");
    const tarball = (await readdir(clone)).find((name) => name.endsWith(".tgz"));
    return join(clone, tarball);
  },
  async git(clone) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    await run(clone, "git", "init");
    await run(clone, "git", "add", ".");
    await run(clone, "git", ...identity, "commit", "--no-gpg-sign", "-m", "Copy");
    return `git+${pathToFileURL(clone)}`;
  },
};

/** Sets up the app of `consumer/` under `folder`. `installed` is what npm added to it. */
export async function createConsumer(folder, source) {
  const [clone, app] = [join(folder, "clone"), join(folder, "app")];
  await copyCheckout(clone);
  await cp("e2e/support/consumer", app, { recursive: true });
  await writeFile(join(app, "package.json"), JSON.stringify({ type: "module" }));
  await run(app, "npm", "install", await source(clone));

  const modules = join(app, "node_modules");
  const installed = (await readdir(modules)).filter((name) => !name.startsWith("."));
  for (const name of LINKED) {
    await mkdir(dirname(join(modules, name)), { recursive: true });
    await symlink(resolve("node_modules", name), join(modules, name));
  }
  return { app, installed };
}

export async function hashesUnder(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.flatMap((entry) =>
    entry.isFile() ? join(entry.parentPath, entry.name) : [],
  );
  const hashed = async (path) => [relative(folder, path), hash("sha256", await readFile(path))];
  return Object.fromEntries(await Promise.all(paths.map(hashed)));
}

/** Runs `vite dev` or `vite preview` on a free loopback port. */
export function startVite(cwd, command) {
  const args = [VITE, command, "--host", "127.0.0.1", "--port", "0"];
  const vite = spawn("node", args, { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  return new Promise((started, failed) => {
    vite.on("exit", (code) => failed(new Error(`vite ${command} ended with code ${code}.`)));
    vite.stdout.on("data", (text) => {
      const url = /http:\S+/.exec(text)?.[0];
      if (url) started({ url, close: () => vite.kill() });
    });
  });
}
