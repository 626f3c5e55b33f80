// Cells, commands and packages, on the real interpreter. The model is scripted.
import { lacking } from "../scripts/extras.js";
import { test as inApp } from "./support/app";
import { test as onHostPage } from "./support/host-page";
import { documented } from "./support/manual.js";
import { call, lastText } from "./support/model-server.js";
import { expect, test } from "./support/notebook";

test("a cell works as in a notebook, on the files that JavaScript has", async ({ open }) => {
  const { cell, tool } = await open({ "lib.py": "def half(n):\n    return 1 / n\n" });
  expect(await cell("import lib\nx = 6\nx * 7")).toBe("42");
  expect(await cell("x;")).toBe("The run ended and printed nothing.");
  expect(await cell("import asyncio\nprint('é')\nawait asyncio.sleep(0, 'a')")).toBe("é\n'a'");
  expect(await cell("import json\njson.loads('[0]', parse_int=lambda n: lib.half(0))")).toBe(
    `[stderr]
Traceback (most recent call last):
  File "<cell 4>", line 2, in <module>
    json.loads('[0]', parse_int=lambda n: lib.half(0))
    ~~~~~~~~~~^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "<cell 4>", line 2, in <lambda>
    json.loads('[0]', parse_int=lambda n: lib.half(0))
                                          ~~~~~~~~^^^
  File "/workspace/lib.py", line 2, in half
    return 1 / n
           ~~^~~
ZeroDivisionError: division by zero
Exit code 1.`,
  );
  expect(await cell("%pip install six")).toContain("There are no % or ! commands");
  expect(await cell("exit(3)")).toBe("Exit code 3.");

  await tool("run_js", { code: 'fs.writeFileSync("lib.py", "N = 2"); fs.mkdirSync("out")' });
  expect(await cell("import lib\nf = open('out/n.txt', 'w')\nf.write(str(lib.N * x));")).toContain(
    'added "out/n.txt" (2 bytes)',
  );
  expect(await tool("run_js", { code: 'fs.readFileSync("out/n.txt", "utf8") * 2' })).toBe("24");
  expect(await cell("import os\nos.rename('out', 'in')\nos.listdir('in')")).toMatch(
    /^\['n.txt'\]\n\[files\]\nadded "in\/n.txt".*\nremoved "out\/n.txt"/,
  );

  await cell(`
import mmap, pathlib
path = pathlib.Path("late.py")
path.write_text("N = 1")
import late
path.write_text("N = 2")
path.chmod(0o444)
with open("in/n.txt", "r+b") as file: mapped = mmap.mmap(file.fileno(), 0)
mapped[:] = b"34"`);
  expect(await cell("import late\nlate.N")).toBe("2");
  const edit = 'fs.writeFileSync("late.py", "N = " + fs.readFileSync("in/n.txt"))';
  await tool("run_js", { code: `${edit}; fs.writeFileSync("in/n.txt", "56")` });
  expect(await cell("import late\nlate.N")).toBe("34");
  expect(await cell("open('in/n.txt').read()")).toBe("'56'");
});

test("a host call is approved and logged, and a task does not outlast its cell", async ({
  open,
}) => {
  const notebook = await open();
  const told = await notebook.cell(`
import asyncio
print(await asyncio.gather(host.echo(a=1), host.echo({"b": "é"})))
try: await host.echo(refuse=True)
except RuntimeError as error: print(type(error).__name__, error)
ticks = []
async def tick():
    while True: ticks.append(await asyncio.sleep(0.01))
asyncio.create_task(tick());`);
  expect(told).toMatch(/^\[\{'a': 1\}, \{'b': 'é'\}\]\nHostError The call was denied/);
  const events = await notebook.with((each) => each.events());
  const started = events
    .filter(({ type }) => type === "tool_start")
    .map(({ request }) => events[request - 1].name);
  expect(started).toEqual(["run_python", "echo", "echo"]);
  expect(await notebook.cell("await asyncio.sleep(0.1)\nticks")).toBe("[]");
});

test("the shell's python takes part in pipes, and shares files", async ({ open }) => {
  const { shell } = await open({
    "tool.py":
      "#!/usr/bin/env python3\r\nimport sys\r\nprint(__name__, sys.argv, input().upper())\r\n",
  });
  const told = await shell(`echo a | ./tool.py "b c"
echo '{"a":1}' | python3 -m json.tool --compact > /tmp/a; cat /tmp/a
python - <<'END'
import sqlite3
with sqlite3.connect("a.db") as db: db.execute("create table t as select 7")
END
sqlite3 a.db 'select * from t'
python -c 'while True: print(1)' | head -1
timeout 1 python -c 'while True: pass'; echo $?
python -c 'import gzip, os; left = gzip.open("a.gz", "wt"); left.write("whole"); os._exit(3)'; echo $?
python -c 'import gzip, sys; sys.excepthook = lambda _, error, __: print(error); raise OSError(gzip.open("a.gz", "rt").read())'
python none.py 2>&1; echo $?`);
  expect(told.split("\n[files]")[0].split("\n")).toEqual([
    "__main__ ['./tool.py', 'b c'] A",
    '{"a":1}',
    "7",
    "1",
    "124",
    "3",
    "whole",
    "python: can't open file '/workspace/none.py': No such file or directory",
    "2",
  ]);
});

test("real packages run in cells and under pytest", async ({ open, pythonIndex }) => {
  test.skip(...lacking("wheels"));
  const { cell, shell } = await open(
    {
      "requirements.txt": "openpyxl\npytest\n",
      "stats.py": "import numpy\ndef middle(xs): return numpy.mean(xs)\n",
      "test_stats.py":
        "from stats import middle\ndef test_odd(): assert middle([1, 2, 3]) == 2\ndef test_skew(): assert middle([1, 2, 9]) == 2\n",
    },
    { packages: { python: pythonIndex.url } },
  );
  expect(await cell("import stats\nfloat(stats.middle([1, 2]))")).toBe("1.5");
  expect(await cell("import pandas")).toMatch(/pandas could not be fetched.*does not have pandas/);
  expect(await cell("import openpyxl")).toContain("No module named 'openpyxl'");

  const tested = await shell("pip install -q -r requirements.txt && python -m pytest -q");
  expect(tested).toMatch(/FAILED test_stats.py::test_skew.*\n1 failed, 1 passed/);
  expect(tested).not.toMatch(/__pycache__|\.pytest_cache/);
  await cell("import openpyxl\nbook = openpyxl.Workbook()\nbook.active.append(['é', 2])");
  expect(await cell("book.save('a.xlsx')")).toContain('added "a.xlsx"');
  const code =
    'require("fumehood:data").readTable("a.xlsx", { header: false }).then(JSON.stringify).then(console.log)';
  expect(await shell(`node -e '${code}'`)).toMatch(/"é".*2/);
});

onHostPage(
  "it runs in the widget on another origin, under the policy in the manual",
  async ({ host, page, site, model }) => {
    const [strict] = documented("docs/embedding.md", "csp");
    async function ask(policy) {
      model.script(call("run_python", { code: "6 * 7" }), (body) => ({ text: lastText(body) }));
      await host.open("", policy);
      await page.evaluate(async (url) => {
        agent.options = { python: (await import(`${url}/lib/index.js`)).python() };
      }, site.url);
      return page.evaluate(async () => (await agent.send("Go")).text);
    }
    expect(await ask(strict)).toContain("needs script-src data:");
    expect(await ask(strict.replace("script-src", "script-src data:"))).toBe("42");
  },
);

inApp.describe("with the service worker", () => {
  inApp.use({ serviceWorkers: "allow" });

  inApp(
    "its files load on first use, and then it works offline",
    async ({ app, page, site, model }) => {
      const asked = [];
      site.server.on("request", ({ url }) => /pyodide|python_stdlib/.test(url) && asked.push(url));
      const echo = (body) => ({ text: `Got ${lastText(body)}` });
      model.script(call("run_python", { code: "x = 6\nx" }), echo);
      model.script(call("run_python", { code: "x * 7" }), echo);
      await app.start();
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      expect(asked).toEqual([]);
      await app.say("Go");
      await expect(app.chat).toContainText("Got 6");
      expect(asked).toHaveLength(4);
      site.close();
      await page.reload();
      await app.say("Again");
      await expect(app.chat).toContainText("Got 42");
    },
  );
});
