import { expect, test } from "vitest";
import { factsOf } from "./file-names";
import { holds } from "./markers";
import { parseRequirement } from "./requirement";
import { readWanted } from "./requirements-file";
import { readPage } from "./simple-index";
import { satisfies } from "./versions";

test.each([
  [">1.0rc1", "1.0 1.0rc2", "1.0rc1 1.0rc1.post1"],
  [">1.0", "1.0.1 1.1.dev0", "1.0.0 1.0.post1 1.0+x"],
  ["<2", "1.9 1.9rc1", "2rc1 2.0.dev0 1!1"],
  ["<2rc2", "2rc1", "2"],
  ["==1.0.*", "1 1.0.5 1.0rc1", "1.1 1!1.0"],
  ["==1.0", "1 1.0+x", "1.0.post0"],
  ["==1.0+x", "1.0+x", "1.0 1.0+y"],
  ["~=1.4.2", "1.4.2 1.4.9", "1.4.1 1.5"],
  ["(>=3.6.*, !=3.7.*)", "3.6 3.8", "3.7.1"],
])("%s", (specifier, within, outside) => {
  const { clauses } = parseRequirement(`a ${specifier}`);
  const all = `${within} ${outside}`.split(" ");
  expect(all.filter((version) => satisfies(version, clauses)).join(" ")).toBe(within);
});

test.each([
  ['python_version < "3.9"', false],
  ["'3.9' <= python_version", true],
  ['python_full_version == "3.14.*"', true],
  ['os_name == "posix" or os_name == "nt" and python_version < "3"', true],
  ['(os_name == "posix" or os_name == "nt") and python_version < "3"', false],
  ['sys.platform not  in "win32 cygwin"', true],
  ['"wasm" in platform_machine', true],
  ['extra == "Big_One"', true],
])("the marker %s is %s", (marker, expected) => {
  expect(holds(marker, "big-one")).toBe(expected);
});

test.each([
  ["a=1", "write a version as a==1.2"],
  ["a b", "write a version as"],
  ["a~=1", "write a version as"],
  ["==1", "must begin with a package's name"],
  ["a; os == 'nt'", "has os where a variable"],
  ["a; (os_name == 'nt'", "lacks a closing bracket"],
  ["a --hash=md5:00", "a hash must be sha256"],
  ["a @ https://example.com/a.whl", "is a file, a folder or an address"],
])("refuses %s", (line, message) => {
  expect(() => parseRequirement(line)).toThrow(message);
});

test("takes a wheel only if this interpreter can load it, the compiled one first", () => {
  const facts = (tag: string) => factsOf(`A_b-1.0-${tag}.whl`, "a-b");
  const web = "pyemscripten_2026_0_wasm32";
  const usable = [
    `cp314-cp314-${web}`,
    `cp39-abi3-${web}`,
    `py3-none-${web}`,
    "1-py2.py3-none-any",
  ];
  const others = [`cp313-cp313-${web}`, `cp315-abi3-${web}`, "py2-none-any", "py3-none-win32"];
  const best = [...others, ...usable.toReversed()]
    .filter((tag) => facts(tag)?.kind === "usable")
    .sort((a, b) => Number(facts(a)?.rank) - Number(facts(b)?.rank));
  expect(best).toEqual(usable);
  expect(factsOf("other-1.0-py3-none-any.whl", "a-b")).toBeUndefined();
});

test("reads the links of an HTML page, and only those that can be fetched", () => {
  const page = `<!-- <a href="old.whl"> --><a href="file:///a.whl"></a>
    <A data-requires-python=">=3.9,&#60;4" HREF='../f/a-1%2Bx.whl?a=1&amp;b=2#sha256=AB' data-yanked>`;
  expect(readPage(new TextEncoder().encode(page), "https://example.com/a/")).toEqual([
    {
      file: "a-1+x.whl",
      url: "https://example.com/f/a-1%2Bx.whl?a=1&b=2",
      hash: "ab",
      requiresPython: ">=3.9,<4",
      isYanked: true,
    },
  ]);
});

const TEXT =
  "\uFEFFa==1 \\\r\n  --hash=sha256:00\r\n  # via b \\\r\n\r\n-r 'sub dir/more.txt'\r\n--pre\r\n";

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-16", Buffer.from(TEXT, "utf16le")],
  ["big-endian UTF-16", Buffer.from(TEXT, "utf16le").swap16()],
])("reads a requirements file in %s", (_, bytes) => {
  const files: Record<string, Uint8Array> = {
    "r.txt": bytes,
    "sub dir/more.txt": Buffer.from("b; os_name == 'a/b' # why\n-c../limits.txt"),
    "limits.txt": Buffer.from("c<2"),
  };
  expect(readWanted(["-qUr", "r.txt", "d"], (path) => files[path])).toEqual({
    specs: ["a==1   --hash=sha256:00", "b; os_name == 'a/b'", "d"],
    constraints: ["c<2"],
    projects: [],
    isQuiet: true,
    upgrade: true,
    pre: true,
  });
});

test("refuses a requirements file that includes itself, or names an index", () => {
  const read = (text: string) => () => readWanted(["-r", "r.txt"], () => Buffer.from(text));
  expect(read("-r ./r.txt")).toThrow("r.txt includes itself.");
  expect(read("--extra-index-url=x")).toThrow("--extra-index-url, in r.txt, is not supported");
});
