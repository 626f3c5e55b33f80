// npm in the sandbox, against a registry on loopback.
import { mkdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { lacking } from "../scripts/extras.js";
import { run } from "./support/consumer.js";
import { documented } from "./support/manual.js";
import { call, lastText } from "./support/model-server.js";
import { expect, test as inPage, projectAt, testInNode as test } from "./support/project";
import { listen } from "./support/site.js";

const OWN = ["package-lock.json", "package.json"];
const versionsIn = ({ packages }) =>
  Object.entries(packages)
    .filter(([place]) => place)
    .map(([place, { version }]) => `${place.replaceAll("node_modules/", "")}@${version}`);

test("real packages install, run and uninstall, and only two files are kept", async ({
  project,
}) => {
  const { ok, run, json, paths } = await project();
  expect(await ok("npm install dayjs old@npm:debug@2 && npm i -DE cowsay")).toContain(
    "+ old@2.6.9",
  );
  expect(await paths()).toEqual(OWN);
  expect(await json("package.json")).toEqual({
    dependencies: { dayjs: expect.stringMatching(/^\^1\./), old: "npm:debug@^2.6.9" },
    devDependencies: { cowsay: "1.6.0" },
  });
  expect(await ok(`node -p 'require("dayjs")("2026-01-31").add(1, "month").date()'`)).toBe("28");
  expect(await ok("npx cowsay moo")).toContain("< moo >");
  expect(await ok("node_modules/.bin/cowthink moo")).toContain("( moo )");
  expect(await ok("npm ls old")).toBe("old@2.6.9");
  await ok("npm ci --include=dev --omit=dev && npx --no cowsay moo");
  expect((await run("npm exec --prefix a cowsay")).output).toContain("npm exec --prefix");

  await ok("npm uninstall cowsay old");
  expect(await ok("ls -A node_modules")).toBe("dayjs");
  expect(Object.keys((await json("package-lock.json")).packages)).toHaveLength(2);
  expect((await run("npx --no cowsay")).output).toContain("cowsay is not installed");
  expect(await ok("npx -y cowsay borrowed")).toContain("< borrowed >");
  expect([await paths(), await ok("ls -A node_modules")]).toEqual([OWN, "dayjs"]);
});

test("versions nest, peers are shared, and real npm finds nothing to change", async ({
  project,
  registry,
}, info) => {
  test.skip(...lacking("POSIX"));
  const { publish } = registry;
  for (const version of ["1.0.0", "1.5.0", "2.0.0"]) await publish(`core@${version}`);
  await publish("core@1.6.0", { deprecated: "Broken" });
  for (const version of ["1.0.0", "2.0.0"]) await publish(`host@${version}`);
  const passOn = { "index.js": 'module.exports = require("core")' };
  await publish("a@1.0.0", { dependencies: { core: "^1.0.0" } }, passOn);
  await publish("@s/b@1.0.0", { dependencies: { core: "2" } }, passOn);
  await publish("any-host@1.0.0", { peerDependencies: { host: ">=1" } });
  await publish("old-host@1.0.0", {
    peerDependencies: { host: "^1", absent: "*" },
    peerDependenciesMeta: { absent: { optional: true } },
    optionalDependencies: { binary: "1", gone: "1" },
  });
  await publish("binary@1.0.0", { os: ["darwin"], cpu: ["arm64"] });
  const manifest = {
    name: "app",
    dependencies: { "@s/b": "*", a: "1", "any-host": "1" },
    devDependencies: { "old-host": "1" },
  };
  const { ok, json } = await project({ "package.json": manifest });
  expect(await ok("npm install")).toContain("gone, which old-host@1.0.0 can do without");

  const lock = await json("package-lock.json");
  expect(versionsIn(lock)).toEqual([
    ...["@s/b@1.0.0", "a@1.0.0", "a/core@1.5.0", "any-host@1.0.0", "binary@1.0.0"],
    ...["core@2.0.0", "host@1.0.0", "old-host@1.0.0"],
  ]);
  expect(await ok(`node -p 'require("a") + require("@s/b")'`)).toBe("core@1.5.0core@2.0.0");
  expect(registry.requests.filter(({ url }) => url.includes("binary-"))).toEqual([]);

  const folder = info.outputPath();
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/package.json`, JSON.stringify(manifest));
  writeFileSync(`${folder}/package-lock.json`, JSON.stringify(lock));
  const flags = `--registry ${registry.url} --cache cache --no-offline --no-audit --no-update-notifier --omit-lockfile-registry-resolved`;
  await run(folder, "npm", "install", "--package-lock-only", ...flags.split(" "));
  expect(JSON.parse(await run(folder, "cat", "package-lock.json"))).toEqual(lock);
});

test("a lock file is honoured, whichever npm and registry wrote it", async ({
  project,
  registry,
}) => {
  await registry.publish("core@1.0.0");
  const first = await project();
  await first.ok("npm i core");
  const { integrity } = (await first.json("package-lock.json")).packages["node_modules/core"];
  await registry.publish("core@1.1.0");
  const elsewhere = await listen((_, response) => response.writeHead(500).end());
  const core = { version: "1.0.0", resolved: `${elsewhere.url}/core/-/core-1.0.0.tgz`, integrity };
  const manifest = { dependencies: { core: "^1.0.0" } };
  await playground.storage.packages.clear();

  for (const lock of [
    { lockfileVersion: 3, packages: { "": manifest, "node_modules/core": core } },
    { lockfileVersion: 1, dependencies: { core } },
  ]) {
    const { ok, json } = await project({ "package.json": manifest, "package-lock.json": lock });
    expect(await ok(`npm ci -s && node -p 'require("core")'`)).toBe("core@1.0.0");
    expect(await json("package-lock.json")).toEqual(lock);
    expect(await ok(`npm i -s && node -p 'require("core")'`)).toBe("core@1.0.0");
    expect(await ok(`npm update -s && node -p 'require("core")'`)).toBe("core@1.1.0");
  }
  elsewhere.close();
});

test("npm 6's lock file stays until it must change, and then lacks nothing", async ({
  project,
  registry,
}) => {
  await registry.publish("tool@1.0.0", { bin: { tool: "index.js" } });
  await registry.publish("core@1.0.0");
  const first = await project();
  await first.ok("npm i tool");
  const { integrity } = (await first.json("package-lock.json")).packages["node_modules/tool"];
  const lock = { lockfileVersion: 1, dependencies: { tool: { version: "1.0.0", integrity } } };
  const manifest = { dependencies: { tool: "1" } };
  const { ok, json } = await project({ "package.json": manifest, "package-lock.json": lock });
  await ok("npm install");
  expect(await json("package-lock.json")).toEqual(lock);
  await ok("npm install core");
  const { packages } = await json("package-lock.json");
  expect(packages["node_modules/tool"].bin).toEqual({ tool: "index.js" });
});

test("a shrinkwrap file is the only lock, and a named package moves within its range", async ({
  project,
  registry,
}) => {
  for (const version of ["1.0.0", "1.1.0", "2.0.0"]) await registry.publish(`@a/b@${version}`);
  const { ok, json, paths } = await project();
  await ok("npm i @a/b@1.0.0 && mv package-lock.json npm-shrinkwrap.json");
  const PRINT = `node -p 'require("@a/b")'`;
  expect(await ok(PRINT)).toBe("@a/b@1.0.0");
  await ok("npm i @a/b");
  expect(await ok(PRINT)).toBe("@a/b@1.1.0");
  expect(await json("package.json")).toEqual({ dependencies: { "@a/b": "^1.1.0" } });
  expect(await paths()).toEqual(["npm-shrinkwrap.json", "package.json"]);
});

test("an eval's agent installs a package, and its check finds it", async ({
  library,
  model,
  registry,
}) => {
  await registry.publish("core@1.0.0");
  model.script(call("shell", { command: "npm i core" }), { text: "Done" });
  const trials = await library.evaluate(
    async ([model, npm]) => {
      const playground = await fumehood.openPlayground({ model, packages: { npm } });
      const checkCommand = `node -e 'require("core")'`;
      const { id } = await playground.evals.save({
        name: "core",
        message: "Install core",
        checkCommand,
      });
      return playground.evals.run({ cases: [id] });
    },
    [model.options, registry.url],
  );
  expect(trials).toMatchObject([{ status: "passed" }]);
});

test("a locked package of a private scope is not asked for", async ({ project, registry }) => {
  const entry = { version: "1.0.0", integrity: `sha512-${"A".repeat(86)}==` };
  const manifest = { dependencies: { "@corp/secret": "1" } };
  const { run } = await project({
    ".npmrc": "@corp:registry=https://corp.invalid",
    "package.json": manifest,
    "package-lock.json": { packages: { "": manifest, "node_modules/@corp/secret": entry } },
  });
  expect((await run("npm ci")).output).toContain(".npmrc takes @corp/secret from another");
  expect(registry.requests).toEqual([]);
});

test("a nested override that the lock file does not follow is named", async ({
  project,
  registry,
}) => {
  for (const version of ["1.0.0", "2.0.0"]) await registry.publish(`core@${version}`);
  await registry.publish("a@1.0.0", { dependencies: { core: "^1" } });
  const { ok } = await project();
  await ok("npm i a");
  const overriding = (core) =>
    ok(
      `echo '{"dependencies":{"a":"1"},"overrides":{"a":{"core":"${core}"}}}' > package.json; npm i`,
    );
  expect(await overriding("1.0.0")).not.toContain("not applied");
  expect(await overriding("2.0.0")).toContain("The override of core to 2.0.0 was not applied");
});

test("npx prefers the project's version, and TypeScript 6 stands in for a native one", async ({
  project,
  registry,
}) => {
  const publish = (id, program) =>
    registry.publish(
      id,
      { bin: { [program]: "cli.js" } },
      { "cli.js": `#!/usr/bin/env node\nconsole.log("ran ${id}", process.argv[2])` },
    );
  for (const id of ["@s/tool@1.0.0", "@s/tool@2.0.0"]) await publish(id, "other");
  for (const id of ["typescript@6.99.0", "typescript@7.99.0"]) await publish(id, "tsc");
  const { ok } = await project({ "package.json": { scripts: { check: "tsc -b" } } });
  await ok("npm i @s/tool@1 typescript@7");
  expect(await ok("npx @s/tool a")).toBe("ran @s/tool@1.0.0 a");
  expect(await ok("npx -p @s/tool other b")).toBe("ran @s/tool@1.0.0 b");
  expect(await ok("npm run -s check")).toMatch(/^ran typescript@6.99.0 -b\n.*7.99.0 is native/);
});

test("package.json keeps its layout, and overrides hold", async ({ project, registry }) => {
  for (const version of ["1.0.0", "2.0.0"]) await registry.publish(`core@${version}`);
  await registry.publish("a@1.0.0", { dependencies: { core: "^2" } });
  const text = (more) => `{\r\n\t"overrides": {\r\n\t\t"core": "1.0.0"\r\n\t}${more}\r\n}\r\n`;
  const { ok, run, json } = await project({ "package.json": text("") });
  await ok("npm i a@~1.0");
  expect((await run("cat package.json")).output).toBe(
    text(',\r\n\t"dependencies": {\r\n\t\t"a": "~1.0"\r\n\t}'),
  );
  expect(versionsIn(await json("package-lock.json"))).toEqual(["a@1.0.0", "core@1.0.0"]);
});

test("what cannot be installed is named, and the project stays as it was", async ({
  project,
  registry,
}) => {
  const { publish } = registry;
  for (const version of ["1.0.0", "2.0.0"]) await publish(`core@${version}`);
  await publish("plugin@1.0.0", { peerDependencies: { core: "1" } });
  await publish("forged@1.0.0", {}, {}, `sha512-${"A".repeat(86)}==`);
  await publish("climber@1.0.0", {}, { "../../evil.js": "" });
  await publish("addon@1.0.0", {}, { "binding.gyp": "{}" });
  await publish("via-git@1.0.0", { dependencies: { x: "github:a/b" } });
  await publish("huge@1.0.0", {}, { big: Buffer.alloc(101 * 2 ** 20) });
  registry.publishTarball({ name: "junk", version: "1.0.0" }, gzipSync("no tar".repeat(200)));
  await publish("moved@1.0.0");
  registry.intercept = ({ url }, response) =>
    url.includes("moved-") && response.writeHead(302, { location: "/core/-/core-1.0.0.tgz" }).end();

  const { ok, run } = await project({ ".npmrc": "@corp:registry=https://corp.invalid" });
  await ok("npm i core");
  const state = () => ok("cat package.json package-lock.json; ls -A . node_modules");
  const before = await state();
  for (const [typed, problem] of [
    ["absent", "does not have absent"],
    ["core@3", "No version of core matches 3. Its latest is 2.0.0"],
    ["forged", "forged@1.0.0 does not have the hash"],
    ["climber", "a path that leaves its folder"],
    ["addon", "addon@1.0.0 has a native addon"],
    ["via-git", "via-git@1.0.0 needs x. x@github:a/b is not a package of the registry"],
    ["x@file:../x", "is not a package of the registry"],
    ["../x", "is not a package of the registry"],
    ["huge", "A file may be at most 100 MB"],
    ["junk", "junk@1.0.0 is damaged"],
    ["moved", "a redirect, which is not followed"],
    ["plugin", "plugin@1.0.0 needs core@1 beside it, but core@2.0.0 is needed there"],
    ["@corp/secret", ".npmrc takes @corp/secret from another registry"],
    ["-g core", "Install it in the project"],
    ["--registry=http://other.invalid", "Only the user can choose"],
  ]) {
    const { exitCode, output } = await run(`npm install dayjs ${typed}`);
    expect([typed, exitCode > 0, output]).toEqual([typed, true, expect.stringContaining(problem)]);
    expect(await state()).toBe(before);
  }
  expect(registry.requests.filter(({ url }) => url.includes("secret"))).toEqual([]);
  await ok("npm i plugin --legacy-peer-deps && npm i addon --force");
  expect((await run("sed -i 's/\\^2/^3/' package.json; npm ci")).output).toContain(
    "the project needs core@^3.0.0",
  );
});

test("an install past the limit in all is refused", async ({ project, registry }) => {
  const big = Buffer.alloc(90 * 2 ** 20);
  await registry.publish("vast@1.0.0", {}, Object.fromEntries([..."abcdef"].map((n) => [n, big])));
  const { run, paths } = await project();
  expect((await run("npm i vast")).output).toContain("more than 500 MB");
  expect(await paths()).toEqual([]);
});

test("no install script runs, and nothing installs unless the application allows it", async ({
  project,
  registry,
  model,
}) => {
  const scripts = { postinstall: "echo ran > /workspace/ran" };
  await registry.publish("eager@1.0.0", { scripts, hasInstallScript: true });
  const on = await project({ "package.json": { scripts } });
  expect(await on.ok("npm i eager")).toContain("has an install script, which was not run");
  await on.ok(`sed -i '1a "scripts": { "postinstall": "patch-package" },' package.json`);
  expect(await on.ok("npm ci")).toMatch(/eager@1.0.0 has an install.*postinstall script was not/s);
  expect(await on.paths()).toEqual(OWN);

  const code =
    'require("child_process").exec("npm i dayjs", (error) => console.log(error.message))';
  model.script(call("run_js", { code }), { text: "Done" });
  await (await playground.open(on.id)).send("Go");
  expect(lastText(model.requests.pop())).toContain("not from within a run of code");
  model.requests.length = 0;

  const off = await fumehood.openPlayground({ model: model.options });
  registry.requests.length = 0;
  model.script(call("shell", { command: "npm i eager" }), { text: "Done" });
  await (await off.create()).send("Go");
  await off.close();
  expect(JSON.stringify(model.requests[0].tools)).toContain("It cannot install packages.");
  expect(lastText(model.requests[1])).toContain("Installing is off here");
  expect(registry.requests).toEqual([]);
  await expect(
    fumehood.openPlayground({ model: model.options, packages: { npm: "https://a:b@c.invalid" } }),
  ).rejects.toThrow(/packages\.npm/);
});

test("packages follow forks and rewinds, and an edit to one is an ordinary file", async ({
  project,
  registry,
  library,
  model,
}) => {
  await registry.publish("core@1.0.0", {}, { "README.md": "Read me" });
  const { id, ok, run, paths } = await project({ "app/package.json": {} });
  const conversation = await playground.open(id);
  const at = (await conversation.events()).at(-1).seq;
  await ok("cd app && npm i core; cd ..");
  const CORE = `(cd app && node -p 'require("core")')`;
  expect(await projectAt(library, (await conversation.fork()).id).ok(CORE)).toBe("core@1.0.0");

  model.script(call("read_file", { path: "app/node_modules/core/README.md" }), { text: "Done" });
  await conversation.send("Go");
  expect(lastText(model.requests[1])).toBe("Read me");

  await ok(`echo 'exports.x = 1' > app/node_modules/core/index.js`);
  expect(await paths()).toContain("app/node_modules/core/index.js");
  expect(await ok(CORE)).toBe("{ x: 1 }");
  expect(await run("rm -r app/node_modules")).toMatchObject({
    exitCode: 1,
    output: expect.stringContaining("Removing app/node_modules does not last"),
  });
  expect(await ok(CORE)).toBe("core@1.0.0");
  expect(await ok(`rm -r app/node_modules; npm i -s --prefix app; ${CORE}`)).toBe("core@1.0.0");

  await conversation.rewind({ to: at });
  expect((await run(CORE)).output).toContain("Cannot find module 'core'");
});

test("an imported node_modules is left alone until an install replaces it", async ({
  project,
  registry,
}) => {
  await registry.publish("core@1.0.0");
  const first = await project();
  await first.ok("npm i core");
  const { ok, paths } = await project({
    "package.json": await first.json("package.json"),
    "package-lock.json": await first.json("package-lock.json"),
    "node_modules/.package-lock.json": "{}",
    "node_modules/core/package.json": '{ "version": "0.1.0" }',
  });
  expect(await ok("ls node_modules/core")).toBe("package.json");
  expect(await ok(`npm i -s && node -p 'require("core")'`)).toBe("core@1.0.0");
  expect(await paths()).toEqual(OWN);
});

test("the model is not told each file of an imported node_modules", async ({ project, model }) => {
  const packages = Array.from({ length: 40 }, (_, n) => [`node_modules/p${n}/index.js`, ""]);
  const { id } = await project({ ...Object.fromEntries(packages), "src/a.js": "" });
  model.script({ text: "Done" });
  await (await playground.open(id)).send("Go");
  const told = JSON.stringify(model.requests[0].messages);
  expect(told).toMatch(/src\/a\.js.*40 in node_modules/);
  expect(told).not.toContain("node_modules/p");
});

test("Stop ends an install at once, and waiting is not the run's time", async ({
  project,
  registry,
}) => {
  const sandboxes = [(await import("fumehood")).quickjs({ timeMs: 2000 })];
  const { id, ok, paths } = await project({}, { sandboxes });
  const stop = new AbortController();
  const closed = Promise.withResolvers();
  registry.intercept = (_, response) => {
    response.on("close", closed.resolve);
    stop.abort();
    return true;
  };
  const { shell } = await playground.open(id);
  const stopped = await shell.run("npm i dayjs", { signal: stop.signal, onOutput() {} });
  await closed.promise;
  expect([stopped.stoppedBy, await paths()]).toEqual(["abort", []]);
  registry.intercept = () => new Promise((resolve) => setTimeout(resolve, 1100));
  expect(await ok("npm i dayjs")).toContain("1 package is installed");
});

inPage(
  "in a page: plain requests, a cache that outlasts a reload, and no registry needed then",
  async ({ project, registry, library, context, model }) => {
    await context.addCookies([{ name: "session", value: "secret", url: registry.url }]);
    const options = { storageKey: "packages" };
    const first = await project({}, options);
    await first.ok("npm i debug@2");
    expect((await first.run("npm i absent")).output).toContain("Check the name");
    for (const { method, headers } of registry.requests)
      expect([method, headers.cookie, headers.referer]).toEqual(["GET", undefined, undefined]);

    registry.close();
    await library.reload();
    await library.evaluate(() => loadLibrary());
    const second = await project({}, options);
    const NAME = `node -p 'require("debug/package.json").version + require("ms")(1000)'`;
    expect(await first.ok(NAME)).toBe("2.6.91s");
    expect(await second.ok("npm i debug")).toContain("versions came from the cache");
    expect((await second.run("npm i dayjs")).output).toContain("cannot be reached");

    const code = 'import ms from "ms"; ms("2s")';
    model.script(call("run_js", { code }), { text: "Done" });
    const exported = await library.evaluate(async (id) => {
      const conversation = await playground.open(id);
      await conversation.send("Go");
      return (await conversation.export()).length;
    }, second.id);
    expect(lastText(model.requests[1])).toContain("2000");
    expect(exported).toBeLessThan(10_000);
  },
);

test("prettier and tsc run as they are published", async ({ project }) => {
  test.slow();
  const { ok, run } = await project({
    "package.json": { scripts: { check: "tsc" } },
    "tsconfig.json": { compilerOptions: { strict: true, lib: ["es2020"], outDir: "out" } },
    "a.ts": "let  n:number='one'\n",
  });
  await ok("npm i -D prettier typescript");
  expect(await ok("npx prettier --write a.ts && cat a.ts")).toContain('let n: number = "one";');
  expect(await run("npm run -s check")).toEqual({
    exitCode: 2,
    output: "a.ts(1,5): error TS2322: Type 'string' is not assignable to type 'number'.\n",
  });
  expect(await ok("cat out/a.js")).toContain('n = "one"');
});

test("a package can find its caller, and resolve from there", async ({ project }) => {
  const { ok } = await project({
    "lib/caller.js": `module.exports = (name) => {
      Error.prepareStackTrace = (_, sites) => sites;
      const [, site] = new Error().stack;
      const held = {};
      Error.captureStackTrace(held);
      Error.prepareStackTrace = undefined;
      const Module = require("module");
      const parent = { filename: site.getFileName(), paths: Module._nodeModulePaths("/") };
      return [Module._resolveFilename(name, parent), held.stack[1].getLineNumber()].join();
    }`,
    "a.js": '\nconsole.log(require("./lib/caller")("./a"), typeof new Error().stack)',
  });
  expect(await ok("node a.js")).toBe("/workspace/a.js,2 string");
});

test("a goal's check has the packages, without the agent's edits to them", async ({
  project,
  registry,
  model,
}) => {
  await registry.publish("judge@1.0.0", {}, { "index.js": "process.exitCode = 1" });
  const { id, ok, run } = await project({
    "package.json": { scripts: { test: "node a.test.js" } },
    "a.test.js": 'require("judge"); console.log("was judged")',
  });
  await ok("npm i judge");
  const edit = call("shell", { command: "echo > node_modules/judge/index.js" });
  model.script(edit, ...Array(8).fill({ text: "Done" }));
  const goal = { objective: "Pass", checkCommand: "npm test", limits: { steps: 4 } };
  await (await playground.open(id)).pursue(goal);
  // Only a check that failed is shown to the agent.
  expect(JSON.stringify(model.requests)).toContain("was judged");
  expect((await run("npm test")).exitCode, "with the edit").toBe(0);
});

inPage("a full disk fails an install, which can be run again", async ({ project, library }) => {
  const { ok, run, paths } = await project({}, { storageKey: "full" });
  await library.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    globalThis.isFull = true;
    IDBObjectStore.prototype.put = function (...args) {
      if (isFull && this.name === "packages") throw new DOMException("", "QuotaExceededError");
      return put.apply(this, args);
    };
  });
  expect((await run("npm i dayjs")).output).toMatch(/storage is full.*Nothing was changed/);
  expect(await paths()).toEqual([]);
  await library.evaluate("isFull = false");
  expect(await ok("npm i dayjs")).toContain("1 package is installed");
});

test("the manual's examples", async ({ project, registry, model }) => {
  const [code] = documented("docs/packages.md", "js");
  const open = new Function(
    "openPlayground",
    "model",
    `return (async () => { ${code}\n return playground })()`,
  );
  const withRegistry = (options) =>
    fumehood.openPlayground({
      ...options,
      packages: { npm: options.packages.npm && registry.url },
    });
  globalThis.playground = await open(withRegistry, model.options);
  const { ok } = await project();
  expect(await ok(documented("docs/packages.md", "sh")[0])).toContain("January 31st");
});
