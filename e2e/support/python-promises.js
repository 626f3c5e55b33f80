// What Python must keep to in every browser. Each takes a notebook that was opened with LIMITS.
import { expect } from "@playwright/test";
import { listen } from "./site.js";

export const LIMITS = { timeMs: 6000, memoryBytes: 128 * 2 ** 20, outputBytes: 10_000 };

const WAYS_OUT = `
import asyncio, js, urllib.request
from pyodide.code import run_js
from pyodide.http import open_url, pyfetch

async def opened(source):
    await asyncio.sleep(0.2)
    assert source.readyState == 1

async def font():
    await js.FontFace.new("a", f"url({URL})").load()

ways = {
    "fetch": lambda: js.fetch(URL, mode="no-cors"),
    "pyfetch": lambda: pyfetch(URL),
    "xhr": lambda: open_url(URL),
    "socket": lambda: urllib.request.urlopen(URL),
    "websocket": lambda: opened(js.WebSocket.new(URL.replace("http", "ws"))),
    "events": lambda: opened(js.EventSource.new(URL)),
    "font": font,
    "package": lambda: __import__("pyodide_js")._api.loadBinaryFile(URL),
    "eval": lambda: run_js("1"),
    "worker": lambda: js.Worker.new(URL),
    "database": lambda: js.indexedDB.open("python"),
    "cache": lambda: js.caches.keys(),
    "files": lambda: js.navigator.storage.getDirectory(),
    "locks": lambda: js.navigator.locks.query(),
    "channel": lambda: js.BroadcastChannel.new("python"),
}
worked = []
for name, way in ways.items():
    try:
        result = way()
        if hasattr(result, "__await__"): await result
        worked.append(name)
    except Exception: pass
print(js.origin, len(ways), worked)`;

export async function expectIsolation(notebook, page) {
  const heard = [];
  const listener = await listen((_, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.end();
  });
  listener.server.on("connection", () => heard.push("connection"));
  try {
    const told = await notebook.cell(`URL = "${listener.url}/"${WAYS_OUT}`);
    expect(told.split("\n")[0]).toBe("null 15 []");
    expect(heard).toEqual([]);
    await page.evaluate((url) => fetch(url).then(() => {}), listener.url);
    expect(heard).toEqual(["connection"]);
  } finally {
    listener.close();
  }
}

export const RUNAWAYS = {
  time: ["while True: pass", "took more than 6 s"],
  memory: ["all = []\nwhile True: all.append(bytearray(10**7))", "needed more than 128.0 MB"],
  buffers: [
    "import js\nall = []\nwhile True: all.append(js.Uint8Array.new(10**7).fill(1))",
    "needed more than 128.0 MB",
  ],
  array: ["import js\njs.Array.new(10**9).fill(1)", "needed more than 128.0 MB"],
  output: ["while True: print('x' * 99)", "printed more than"],
  written: [
    "while True: open('/tmp/a', 'wb').write(bytes(20 * 10**6))",
    "wrote more than 500.0 MB",
  ],
  depth: [
    "import functools, sys\nsys.setrecursionlimit(10**6)\n@functools.cache\ndef f(n): return f(n + 1)\nf(0)",
    "nested more deeply than a browser allows",
  ],
};

/** After each, the variables and files are those from before. */
export async function expectStops(notebook, runaways) {
  await notebook.cell("kept = [1]");
  for (const [code, message] of runaways) {
    const told = await notebook.cell(`kept.append(2)\nopen("lost", "w").close()\n${code}`);
    expect(told).toContain(message);
    expect(await notebook.cell("import os\nkept, os.listdir()")).toBe("([1], [])");
  }
}
