// The real interpreter, with a scripted model.
import { call } from "./support/model-server.js";
import { expect, test } from "./support/notebook";
import { expectIsolation, expectStops, LIMITS, RUNAWAYS } from "./support/python-promises.js";

test("Python reaches no server and none of the site's storage", async ({ open, page }) => {
  await expectIsolation(await open({}, { limits: LIMITS }), page);
});

test("each limit stops a cell, and the next has the variables from before", async ({ open }) => {
  await expectStops(await open({}, { limits: LIMITS }), Object.values(RUNAWAYS));
});

test("Stop ends a busy cell, and its frame", async ({ open, page, model }) => {
  const notebook = await open();
  await notebook.cell("kept = 1");
  model.script(call("run_python", { code: "kept = 2\nawait host.echo()\nwhile True: pass" }));
  const outcome = await notebook.with((each) => {
    const leave = each.subscribe(({ type }) => {
      if (type !== "tool_result") return;
      leave();
      setTimeout(() => each.stop(), 200);
    });
    return each.send("Spin");
  });
  expect(outcome.status).toBe("stopped");
  expect(await notebook.cell("kept")).toBe("1");
  await page.evaluate(() => playground.close());
  // The spare, which has run nothing.
  await expect(page.locator("iframe")).toHaveCount(1);
});

test("a forged message ends the interpreter, and changes nothing", async ({ open, page }) => {
  // Python cannot get the port without eval, so the test gives it what an escape would.
  await page.addInitScript(() => {
    const { Blob: RealBlob } = window;
    if (window.name !== "fumehood-python") return;
    const leak = "addEventListener('message', ({ ports }) => { self.leaked = ports[0] });";
    window.Blob = class extends RealBlob {
      constructor(parts, options) {
        super([leak, ...parts], options);
      }
    };
  });
  const notebook = await open({ "a.txt": "kept" });
  await notebook.cell(`
import asyncio
from pyodide.ffi import to_js
async def forge(**message):
    import js
    js.leaked.postMessage(to_js(message, dict_converter=js.Object.fromEntries))
    await asyncio.sleep(20)
done = dict(type="done", exitCode=0, changes=[], temporary=[], unread=0, pictures=[], isWorn=False)`);
  expect(await notebook.cell("await forge(**done | dict(exitCode=7))")).toBe("Exit code 7.");
  for (const forgery of [
    "**done | dict(changes=[['../b', b'1']])",
    "**done | dict(changes=[['a.txt', 5]])",
    "**done | dict(changes=__import__('js').Array.new(10**6))",
    "type='output', stream='log', bytes=b'1'",
    "type='ready'",
  ])
    expect(await notebook.cell(`await forge(${forgery})`)).toContain("may not send");
  const unknown = await notebook.cell("await host.shell(command='rm a.txt')");
  expect(unknown).toContain("HostError");
  expect(await notebook.with((each) => each.files.list())).toEqual(["a.txt"]);
});
