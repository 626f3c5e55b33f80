// Python as a person meets it. An object with `_repr_png_` stands in for matplotlib's figures.
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { test as inWidget } from "./support/host-page";
import { call, gate } from "./support/model-server.js";

const SLOW = { timeout: 60_000 };

const FIGURE = `import struct, zlib

def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

class Figure:
    def __init__(self, shade):
        self.shade = shade

    def _repr_png_(self):
        head = chunk(b"IHDR", struct.pack(">IIBBBBB", 240, 90, 8, 2, 0, 0, 0))
        rows = (b"\\0" + bytes([self.shade, 120, 200]) * 240) * 90
        return b"\\x89PNG\\r\\n\\x1a\\n" + head + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
`;

const imagesIn = (body) => JSON.stringify(body).split("data:image/").length - 1;

async function expectFigures(chat, count) {
  const cards = chat.getByRole("figure");
  await expect(cards).toHaveCount(count, SLOW);
  for (const card of await cards.all()) {
    await card.scrollIntoViewIfNeeded();
    await expect(card.locator("img")).toHaveJSProperty("naturalWidth", 240);
  }
}

test.slow();

test("a cell shows its progress, its code and every figure, also after a reload", async ({
  app,
  page,
  model,
}) => {
  const held = gate();
  await page.context().route(/python_stdlib/, (route) => held.hold.then(() => route.continue()));
  await app.start();
  const code = `import time\ntime.sleep(1.5)\n${FIGURE}\nfor shade in range(5):\n    display(Figure(shade * 50))`;
  model.script(call("run_python", { code, purpose: "Draw five shades" }), {
    text: "Like so:\n\n```python\nwhile True: pass\n```",
  });
  await app.say("Draw");
  const step = app.chat.locator(".call", { hasText: "Draw five shades" });
  await expect(step.locator(".step-facts")).toContainText(/Loading Python: .* of /, SLOW);
  held.release();
  // The cell is running, and has printed nothing.
  await step
    .locator("summary:has(.spinner)")
    .filter({ hasNotText: /(Loading|Starting) Python/ })
    .waitFor(SLOW);

  await expect(app.chat.locator(".tok-keyword")).toHaveText(["while", "pass"], SLOW);
  await expectFigures(app.chat, 5);
  expect(imagesIn(model.requests.at(-1))).toBeGreaterThan(0);
  expect(JSON.stringify(model.requests[0].tools)).toContain("It is CPython");

  await page.reload();
  await expectFigures(app.chat, 5);
  await step.getByText("Draw five shades").click();
  await expect(step.locator(".step-facts")).toContainText("Python");
  await expect(step.locator(".tok-keyword", { hasText: "def" })).toHaveCount(3);
  await expectAccessible(page);
});

test("a script is highlighted in the editor, and runs in the terminal", async ({ app, page }) => {
  await app.start();
  await app.addFile("answer.py", "def answer():\n    return 6 * 7\n\nprint('It is', answer())\n");
  await app.files.getByText("answer.py").first().click();
  await expect(page.locator(".cm-content .tok-keyword")).toHaveText(["def", "return"]);

  await app.button("Terminal").click();
  await expect(page.locator(".xterm-rows")).toContainText("$");
  await page.keyboard.type("python answer.py\n");
  await expect(page.locator(".xterm-rows")).toContainText("It is 42", SLOW);
});

test("a stored skill's script runs in the shell, and its figure is shown", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await page.evaluate(
    async ([model, script]) => {
      const { openPlayground } = await import(`${location.origin}/lib/index.js`);
      const playground = await openPlayground({ model, storageKey: "fumehood" });
      await playground.memory.skills.import({
        "swatch/SKILL.md": "---\nname: swatch\ndescription: Draw a swatch\n---\nRun draw.py.",
        "swatch/draw.py": script,
      });
      await playground.close();
    },
    [model.options, `${FIGURE}\ndisplay(Figure(9))\nprint("drawn")`],
  );
  await page.reload();
  model.script(
    call("use_skill", { name: "swatch" }),
    call("shell", { command: "python .skills/swatch/draw.py" }),
    { text: "There it is." },
  );
  await app.say("A swatch, please");
  await expect(app.chat).toContainText("There it is.", SLOW);
  const told = model.requests.at(-1).messages.findLast(({ role }) => role === "tool");
  expect(told.content).toContain("drawn");
  await expectFigures(app.chat, 1);
  expect(imagesIn(model.requests.at(-1))).toBe(1);
});

inWidget(
  "the widget asks, runs and draws, in its embedder's words",
  async ({ host, page, site, model }) => {
    await host.open();
    await page.evaluate(async (url) => {
      const { python } = await import(`${url}/lib/index.js`);
      agent.labels = { "tool:run_python": "Calculer" };
      agent.options = { python: python(), permissions: { run_python: "ask" } };
    }, site.url);
    model.script(call("run_python", { code: `${FIGURE}\nFigure(0)` }), { text: "Voilà." });
    await host.say("Draw");
    await expect(page.getByRole("region", { name: "Approval" })).toContainText(
      /Calculer.*class Figure/s,
    );
    await host.button("Allow once").click();
    await expectFigures(host.chat, 1);
    await expect(host.chat.locator(".step-title")).toHaveText("Calculer");
    expect(host.logged).toEqual([]);
  },
);

test("Permissions lists Python beside the sandbox", async ({ app, page }) => {
  await app.start();
  await app.button("Permissions").click();
  await page.getByRole("button", { name: "QuickJS and Python" }).click();
  await expect(app.field("Rule for run_python")).toHaveValue("allow");
});
