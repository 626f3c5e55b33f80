// The real interpreter, with a scripted model.
import { lacking } from "../scripts/extras.js";
import { expect, notebookAt, openWithPython, test } from "./support/notebook";

const DEFINITIONS = `
import abc, decimal, enum, functools, itertools, os, random, re, xml.dom.minidom
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

@dataclass(order=True)
class Point:
    x: int
    tags: list = field(default_factory=list)
class Colour(enum.Flag):
    RED = 1
    BLUE = 2
class Pair(NamedTuple):
    a: int
    b: str = "b"
class Shape(abc.ABC):
    @abc.abstractmethod
    def sides(self): ...
    @property
    def corners(self): return self.sides()
class Square(Shape):
    def __init__(self): super().__init__()
    def sides(self): return SIDES
class Tally(defaultdict):
    def __init__(self, name): super().__init__(lambda: 5); self.name = name
class Refusal(Exception):
    def __init__(self, a, b): super().__init__(a + b)
def counter():
    n = 0
    def step():
        nonlocal n
        n += 1
        return n
    return step
@functools.cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
@functools.singledispatch
def kind(value): return "other"
kind.register(int, lambda value: "int")
type Row = list[float]

SIDES = 4
point = Point(1)
points = [point, point]
colour, pair, square, tally, refusal = Colour.RED | Colour.BLUE, Pair(1), Square(), Tally("t"), Refusal("a", "b")
step = counter()
step()
numbers = itertools.count(5, 2)
next(numbers)
match, keys = re.fullmatch("a|(ab)", "ab"), tally.keys()
decimal.getcontext().prec = 3
os.mkdir("empty")
os.chdir("empty")
random.seed(1)`;

const USES = `
SIDES = 5
print(points[1] is point, Point(0) < point, replace(point, x=2), colour is Colour(3), pair._replace(a=2))
print(square.corners, isinstance(square, Shape), Shape.__abstractmethods__, tally.name, tally[0], refusal)
print(next(numbers), step(), fib(60), Row.__value__, xml.dom.minidom.parseString("<a/>").firstChild.tagName, random.random())
print(kind(1), kind(""), match[1], keys, decimal.Decimal(1) / 3, os.getcwd())`;

test("a fork has the same data, functions, classes and imports", async ({ open }) => {
  const notebook = await open();
  await notebook.cell(DEFINITIONS);
  const fork = await notebook.fork();
  const expected = [
    "True True Point(x=2, tags=[]) True Pair(a=2, b='b')",
    "5 True frozenset({'sides'}) t 5 ab",
    "7 2 1548008755920 list[float] a 0.13436424411240122",
    "int other ab dict_keys([0]) 0.333 /workspace/empty",
  ].join("\n");
  expect(await fork.cell(USES)).toBe(expected);
  expect(await notebook.cell(USES)).toBe(expected);
});

test("a rewind and a reload bring back that moment's, and an archive brings none", async ({
  open,
  page,
  model,
}) => {
  const notebook = await open();
  await notebook.cell("items = [1]\ndef fail(): return 1 / 0");
  await notebook.tool("run_js", { code: "let n = 1" });
  const moment = await notebook.lastSeq();
  await notebook.cell("items.append(2)\nlater = 1");
  await notebook.with((each, to) => each.rewind({ to }), moment);
  expect(await notebook.cell("items.append(3)\nitems, 'later' in dir()")).toBe("([1, 3], False)");

  await page.reload();
  await openWithPython(page, { model: model.options });
  expect(await notebook.cell("items")).toBe("[1, 3]");
  expect(await notebook.tool("run_js", { code: "n" })).toBe("1");
  expect(await notebook.cell("fail()")).toContain("in fail\n    def fail(): return 1 / 0");

  const id = await notebook.with(async (each) => (await playground.import(await each.export())).id);
  expect(await notebookAt(page, model, id).cell("'items' in dir()")).toMatch(/^False\n.*afresh/);
});

test("what could not be kept is named, and the rest comes back", async ({ open }) => {
  const notebook = await open({
    "shapes.py": "class Box: pass",
    "config.py": "RATE = 1\nSEEN = []\nSAME = {1: object()}",
  });
  await notebook.cell(`
import config, logging, shapes
config.RATE = 2
config.SEEN.append(1)
logging.basicConfig()
open("/tmp/notes", "w").close()
box = shapes.Box()
file = open("a.txt", "w")
with open("b.txt", "w") as closed: pass
lazy = (n for n in range(3))
chain = None
for _ in range(1200): chain = [chain]
class Node:
    def __init__(self, name): self.name, self.peers = name, set()
    def __hash__(self): return hash(self.name)
first, second = Node("a"), Node("b")
first.peers.add(second)
second.peers.add(first)
kept = {"a": [1]}`);
  expect(await notebook.cell("next(lazy), file.closed")).toBe("(0, False)");
  await notebook.with((each) => each.files.remove("shapes.py"));
  const told = await (await notebook.fork()).cell("assert first in second.peers\nkept");
  expect(told).toBe(
    "{'a': [1]}\n[stderr]\n[Python was restarted with its variables, except: file (an open file); lazy (it is or holds a 'generator' object); chain (nested too deeply); shapes (No module named 'shapes'); box (No module named 'shapes'); /tmp/notes (only the workspace is kept); logging's handlers (set them up again); config.RATE (its module was imported again); config.SEEN (its module was imported again).]",
  );
});

test("only what changed is stored, and a view stays a view", async ({
  open,
  page,
  pythonIndex,
}) => {
  test.skip(...lacking("wheels"));
  const notebook = await open({}, { packages: { python: pythonIndex.url } });
  const storedBytes = () =>
    page.evaluate(async () => {
      const result = (request) =>
        new Promise((done) => (request.onsuccess = () => done(request.result)));
      const database = await result(indexedDB.open("python"));
      const packs = await result(database.transaction("packs").objectStore("packs").getAll());
      return packs.reduce((sum, { size }) => sum + size, 0);
    });
  await notebook.shell("pip install openpyxl python-calamine");
  await notebook.cell(`
import numpy, openpyxl
from python_calamine import CalamineWorkbook
array = numpy.arange(2_500_000.0)
view = array[10:20]
tables = {"a": numpy.zeros(2, dtype=[("n", "i4")])}
column = tables["a"]["n"]
numpy.set_printoptions(precision=2)
book = openpyxl.Workbook()
book.active.append([1])`);
  const first = await storedBytes();
  expect(first).toBeGreaterThan(20e6);
  await notebook.cell("view[0] = -1\nother = 1");
  expect((await storedBytes()) - first).toBeLessThan(500e3);

  const told = await (await notebook.fork()).cell(`
view[1] = -2
column[0] = 7
assert tables["a"]["n"][0] == 7
assert str(numpy.ones(1) / 3) == "[0.33]"
book.active.append([2])
book.save("/tmp/a.xlsx")
array[9:13].tolist(), CalamineWorkbook.from_path("/tmp/a.xlsx").sheet_names, list(book.active.values)`);
  expect(told).toMatch(/^\(\[9.0, -1.0, -2.0, 12.0\], \['Sheet'\], \[\(1,\), \(2,\)\]\)/);
});
