import { zipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { makeWheel, sha256, startPythonIndex } from "../../../e2e/support/python-index.js";
import { lacking } from "../../../scripts/extras.js";
import { packagesInMemory } from "../../storage/packages";
import { unpack } from "../pack";
import type { Wheel } from "./api";
import { type Build, Catalog } from "./catalog";
import type { PipRequest } from "./pip-request";
import { Python } from "./python-packages";
import type { Supply } from "./releases";
import { WheelCache } from "./stored";

const task = { signal: new AbortController().signal, onProgress() {} };
const SITE = "lib/python3.14/site-packages";

async function setUp(options = {}) {
  const index = await startPythonIndex({ hasReal: false, ...options });
  onTestFinished(index.close);
  const asked: string[] = [];
  const supply: Supply = {
    index: index.url,
    catalog: new Catalog([]),
    cache: new WheelCache(packagesInMemory()),
    ask: async (address) => asked.push(address) > 0,
  };
  const python = new Python(() => supply);
  const pip = (specs: string[], more: Partial<PipRequest> = {}) =>
    python.pip({ specs, ...more }, task);
  const chosen = async (specs: string[], more: Partial<PipRequest> = {}) =>
    (await pip(specs, more)).lock.match(/^\S+==\S+/gm)?.join(" ");
  return { index, supply, asked, python, pip, chosen };
}

const pathsOf = async ({ pack }: Wheel) => [...unpack(await (pack as Blob).arrayBuffer()).keys()];
const bytesOf = (text: string) => new TextEncoder().encode(text);

describe.each([
  ["JSON with METADATA", { hasMetadata: true }],
  ["HTML", { isHtml: true }],
])("an index in %s", (_, form) => {
  test("gives the newest that suits this Python", async () => {
    const { index, pip, chosen } = await setUp(form);
    index.publish("a 1.9");
    index.publish("a 1.10");
    index.publish("a 2.0", {}, { yanked: "broken" });
    index.publish("a 3.0rc1");
    index.publish("a 4.0", {}, { "requires-python": ">=3.15" });
    index.publish("a 5.0", { headers: ["Requires-Python: <3.14"] });
    index.publish("a 6.0", { tag: "cp314-cp314-manylinux_2_28_x86_64" });
    index.publish("early 0.1b1");
    expect(await chosen(["A"])).toBe("a==1.10");
    expect((await pip(["a"])).warnings).toEqual([
      "a 6.0 has no wheel for this Python, so an older version was taken.",
    ]);
    expect(await chosen(["a"], { pre: true })).toBe("a==3.0rc1");
    expect(await chosen(["a>=3.0rc1"])).toBe("a==3.0rc1");
    expect(await chosen(["early"])).toBe("early==0.1b1");
    expect((await pip(["a==2"])).warnings).toEqual(["a 2.0 was yanked by its makers."]);
  });

  test("follows extras, markers and cycles", async () => {
    const { index, pip, chosen } = await setUp(form);
    const requires = [
      "b",
      'win; os_name == "nt"',
      'c[x]; extra == "Big_One"',
      'z @ git+x ; extra == "dev"',
    ];
    index.publish("a 1", { requires, headers: ["Provides-Extra: big-one"] });
    index.publish("b 1", { requires: ["a"] });
    index.publish("c 1", { requires: ['d; extra == "x" and sys_platform == "emscripten"'] });
    index.publish("d 1");
    expect(await chosen(["a"])).toBe("a==1 b==1");
    expect(await chosen(["a[big.one]"])).toBe("a==1 b==1 c==1 d==1");
    expect(await chosen(["a"], { noDeps: true })).toBe("a==1");
    expect((await pip(["b[no]"])).warnings).toEqual(["b 1 does not provide the extra 'no'"]);
    await expect(pip(["a[dev]"])).rejects.toThrow("a 1 needs what cannot be installed");
  });

  test("goes back over a conflict, and names one that stays", async () => {
    const { index, pip, chosen } = await setUp(form);
    for (const version of [1, 2, 3]) index.publish(`core ${version}`);
    index.publish("a 1", { requires: ["core<2"] });
    index.publish("a 2", { requires: ["core==3"] });
    index.publish("b 1", { requires: ["core<3"] });
    index.publish("b 0.1");
    expect(await chosen(["core", "b"])).toBe("b==1 core==2");
    expect(await chosen(["a", "b>=1"])).toBe("a==1 b==1 core==1");
    expect(await chosen(["b"], { constraints: ["core<2", "a==2"] })).toBe("b==1 core==1");
    await expect(pip(["a==2", "b>=1"])).rejects.toThrow(
      "No versions go together: a 2 needs core==3, and b 1 needs core<3.",
    );
  });
});

test("the search has a bound", async () => {
  const { index, pip } = await setUp({ hasMetadata: true });
  for (const version of [1, 2]) index.publish(`core ${version}`);
  for (let version = 1; version < 70; version++)
    index.publish(`a ${version}`, { requires: ["core==2"] });
  await expect(pip(["a", "core==1"])).rejects.toThrow("Too many versions were tried");
  expect(index.requests.filter((path: string) => path.endsWith(".whl"))).toEqual([]);
});

test("says why a package cannot be had", async () => {
  const { index, pip } = await setUp();
  index.publish("native 1", { tag: "cp314-cp314-win_amd64" });
  index.publish("native 0.9", { tag: "cp313-cp313-pyodide_2025_0_wasm32" });
  index.add({ file: "only-source-1.0.tar.gz", bytes: bytesOf("") });
  index.publish("future 1", {}, { "requires-python": ">=4" });
  index.publish("a 1", { requires: ["native"] });
  for (const [spec, message] of [
    ["a", "a 1 needs native. native needs compiled code that is not built for the browser."],
    ["only_source", "only_source has only a source archive"],
    ["future", "future 1 needs Python >=4, and this is 3.14.2."],
    ["a>1", "No version of a meets a>1 in the index. These versions can be had: 1."],
    ["nothing", "does not have nothing."],
    [
      `a --hash=sha256:${"0".repeat(64)}`,
      "No wheel of a for this Python has a hash that was given",
    ],
  ] as const)
    await expect(pip([spec])).rejects.toThrow(message);
});

test("refuses a wheel that is not what it should be, and keeps none of it", async () => {
  const { index, supply, pip } = await setUp();
  index.publish("tampered 1", {}, { hashes: { sha256: "0".repeat(64) } });
  index.publish("escapes 1", { files: { "../../os.py": "" } });
  index.add({ ...makeWheel("other 1"), file: "renamed-1-py3-none-any.whl" });
  index.add({ file: "junk-1-py3-none-any.whl", bytes: bytesOf("<html>") });
  const bomb = zipSync({ "big.bin": new Uint8Array(101 * 2 ** 20) }, { level: 1 });
  index.add({ file: "bomb-1-py3-none-any.whl", bytes: bomb });
  await expect(pip(["tampered"])).rejects.toThrow("does not have the hash that it should");
  await expect(pip(["escapes"])).rejects.toThrow("has a path that leaves its folder");
  await expect(pip(["renamed"])).rejects.toThrow("renamed 1 is damaged: it has no METADATA");
  await expect(pip(["junk"])).rejects.toThrow("junk 1 is damaged");
  await expect(pip(["bomb"])).rejects.toThrow("A file may be at most 100 MB");
  expect(await supply.cache.all()).toEqual([]);
});

test("lays out a wheel's data folders, and locks a hash that the index does not give", async () => {
  const { index, python, pip } = await setUp();
  const files = {
    "a-1.data/purelib/b.py": "",
    "a-1.data/scripts/a": "",
    "a-1.data/data/share/a": "",
    "a-1.data/data/workspace/a": "",
  };
  const hash = index.publish("a 1", { files }, { hashes: {} });
  const { lock } = await pip(["a"]);
  expect(lock).toContain(`\na==1 --hash=sha256:${hash}  # requested\n`);
  const { wheels } = await python.installed(bytesOf(lock));
  expect(await Promise.all(wheels.map(pathsOf))).toEqual([
    [`${SITE}/a.py`, `${SITE}/a-1.dist-info/METADATA`, `${SITE}/b.py`, "bin/a", "share/a"],
  ]);
});

test("keeps what is locked until it is upgraded or in the way", async () => {
  const { index, supply, asked, python, pip, chosen } = await setUp({ isApart: true });
  index.publish("a 1", { requires: ["b<2"] });
  index.publish("b 1");
  const { lock } = await pip(["a"]);
  expect(asked).toEqual([index.url, index.filesUrl].map((url) => `${new URL(url).origin}/`));
  index.publish("a 2", { requires: ["b"] });
  index.publish("b 2");
  asked.length = 0;
  expect(await pip(["a"], { lock })).toMatchObject({
    lock,
    report: "Requirement already satisfied: a (1)",
  });
  expect(await chosen(["a==1", "b==1"])).toBe("a==1 b==1");
  expect(asked).toEqual([]);
  expect(await chosen(["a"], { lock, upgrade: true })).toBe("a==2 b==1");
  expect((await pip(["b>1"], { lock })).warnings).toEqual(["a 1 requires b<2, but you have b 2."]);

  supply.cache = new WheelCache(packagesInMemory());
  expect((await python.installed(bytesOf(lock))).problems).toEqual([
    "The cache lacks a 1, b 1. Run pip install -r pip-lock.txt.",
  ]);
  const lines = lock.match(/^\S+ --hash\S+/gm) ?? [];
  index.publish("b 1", { files: { "b.py": "changed" } });
  await expect(pip(["a"], { lock })).rejects.toThrow("no file of b 1 with the hash");
  await expect(pip(lines, { lock })).rejects.toThrow("has a hash that was given");
  index.publish("b 1");
  expect((await pip(lines, { lock })).lock).toBe(lock);
  const installed = await python.installed(bytesOf(lock));
  expect(installed.problems).toEqual([]);
  expect(await python.installed(bytesOf(lock))).toBe(installed);
  expect((await python.installed(bytesOf("<<<<<<< HEAD"))).problems[0]).toMatch(
    /^Line 1 of pip-lock.txt cannot be read.*pip install -r pip-lock.txt/,
  );

  index.close();
  expect(await pip(["a"])).toMatchObject({ lock, warnings: { length: 2 } });
});

test("installs a pyproject.toml's dependencies", async () => {
  const { index, chosen } = await setUp();
  for (const name of ["a", "b", "c"]) index.publish(`${name} 1`);
  const text = `[project]\nname = "My_App"\ndependencies = ["a"]\n[project.optional-dependencies]\ndev = ["my-app[test]"]\ntest = ["b"]\ndocs = ["c"]`;
  const of = (text: string, ...extras: string[]) =>
    chosen([], { projects: [{ path: "pyproject.toml", text, extras }] });
  expect(await of(text, "dev")).toBe("a==1 b==1");
  await expect(of(text, "gpu")).rejects.toThrow("has no extra named gpu");
  await expect(of("[tool.poetry]")).rejects.toThrow("lists no dependencies under [project]");
  await expect(of("[project")).rejects.toThrow("is not valid TOML");
});

describe("Pyodide's builds, from a stand-in for its host", () => {
  async function withBuilds() {
    const all = await setUp();
    const host = await startPythonIndex({ hasReal: false });
    onTestFinished(host.close);
    const build = (id: string, wheel: { file: string; bytes: Uint8Array }, more = {}): Build => {
      const [name = "", version = ""] = id.split(" ");
      const own = { name, version, file: wheel.file, hash: host.add(wheel), imports: [name] };
      return { ...own, depends: [], isLibrary: false, ...more };
    };
    const source = `URL = "${all.index.url}"\nDEFAULT_INDEX_URLS = [URL]\n`;
    const library = { file: "libblas-1.zip", bytes: zipSync({ "libblas.so": bytesOf("") }) };
    all.supply.catalog = new Catalog([
      build("frames 3", makeWheel("frames 3", { requires: ["arrays>=2", "threads"] }), {
        depends: ["arrays", "libblas"],
      }),
      build("arrays 2", makeWheel("arrays 2")),
      build("libblas 1", library, { isLibrary: true, imports: [] }),
      build(
        "micropip 1",
        makeWheel("micropip 1", { files: { "micropip/package_index.py": source } }),
      ),
    ]);
    Object.assign(all.supply, { index: undefined, pyodide: host.filesUrl });
    return { ...all, host };
  }
  const names = ({ wheels }: { wheels: Wheel[] }) =>
    wheels.map(({ name, version }) => `${name} ${version}`);

  test("an import fetches one by its hash, with what the list says that it needs", async () => {
    const { index, host, supply, asked, python } = await withBuilds();
    expect(await python.forImports(["os"], [], task)).toEqual({ wheels: [], problems: [] });
    const found = await python.forImports(["frames", "arrays", "os"], [], task);
    expect(names(found)).toEqual(["frames 3", "arrays 2", "libblas 1"]);
    expect(await pathsOf(found.wheels[2] as Wheel)).toEqual(["usr/lib/libblas.so"]);
    expect([index.requests.length, host.requests.length, asked.length]).toEqual([0, 3, 1]);

    supply.pyodide = undefined;
    const have = found.wheels.slice(1, 2);
    expect(names(await python.forImports(["frames"], have, task))).toEqual([
      "frames 3",
      "libblas 1",
    ]);
    expect(asked).toHaveLength(1);
  });

  test("an import that cannot be met is a problem, and only Stop rejects", async () => {
    const { host, supply, python } = await withBuilds();
    const problem = async () => (await python.forImports(["arrays"], [], task)).problems.join();
    host.add(makeWheel("arrays 2", { files: { "arrays.py": "changed" } }));
    expect(await problem()).toContain("does not have the hash that it should");
    const stop = new AbortController();
    host.intercept = () => void stop.abort() ?? true;
    await expect(
      python.forImports(["arrays"], [], { ...task, signal: stop.signal }),
    ).rejects.toThrow("aborted");
    host.close();
    expect(await problem()).toContain("cannot be reached");
    supply.ask = async () => false;
    expect(await problem()).toContain("The user did not agree");
    supply.pyodide = undefined;
    expect(await problem()).toContain("Installing Python packages is off here");
  });

  test("pip prefers one, and takes the rest from the index that micropip names", async () => {
    const { index, chosen } = await withBuilds();
    for (const version of [1, 9]) index.publish(`arrays ${version}`);
    index.publish("plots 1", { requires: ["arrays"] });
    expect(await chosen(["plots"])).toBe("arrays==2 plots==1");
    expect(await chosen(["frames", "arrays>2"])).toBe("arrays==9 frames==3 libblas==1");
    await expect(chosen(["frames", "arrays<2"])).rejects.toThrow("frames 3 needs arrays>=2");
  });

  test("an index that has them serves an import, shared libraries too", async () => {
    const { host, supply, python } = await withBuilds();
    host.publish("arrays 9");
    Object.assign(supply, { index: host.url, pyodide: undefined });
    const found = await python.forImports(["frames"], [], task);
    expect(names(found)).toEqual(["frames 3", "arrays 2", "libblas 1"]);
  });

  test("an import takes an index's wheel from the cache, and asks nobody", async () => {
    const { index, asked, python, pip } = await withBuilds();
    index.publish("arrays 9");
    await pip(["arrays==9"]);
    asked.length = 0;
    expect(names(await python.forImports(["arrays"], [], task))).toEqual(["arrays 9"]);
    expect(asked).toEqual([]);
  });

  test("an index's own file of the same name is taken by the index's hash", async () => {
    const { index, host, supply, pip } = await withBuilds();
    Object.assign(supply, { index: index.url, pyodide: undefined });
    const hash = index.publish("arrays 2", { files: { "arrays.py": "as its makers packed it" } });
    expect((await pip(["arrays"])).lock).toContain(hash);
    index.publish("arrays 9");
    index.publish("arrays 2");
    expect((await pip(["arrays"])).lock).toContain(sha256(makeWheel("arrays 2").bytes));
    expect(host.requests).toEqual([]);
  });
});

test.skipIf(lacking("wheels")[0])("installs real wheels", async () => {
  const { python, pip } = await setUp({ hasReal: true });
  const { lock, report } = await pip(["numpy", "openpyxl", "pytest"]);
  expect(report).toBe(
    "Successfully installed et-xmlfile-2.0.0 iniconfig-2.3.1 numpy-2.6.0 openpyxl-3.1.5 packaging-26.4 pluggy-1.7.0 pygments-2.21.1 pytest-9.2.0",
  );
  const { wheels } = await python.installed(bytesOf(lock));
  expect(await pathsOf(wheels[2] as Wheel)).toContain(`${SITE}/numpy/__init__.py`);
});
