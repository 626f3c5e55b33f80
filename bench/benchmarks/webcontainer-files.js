import assert from "node:assert/strict";
import { call, startModel } from "../../e2e/support/model-server.js";
import { serveSite } from "../../e2e/support/site.js";
import { startStandIn } from "../../e2e/support/stand-in/server.js";

const FILES = 5000;

export const title = `files that cross to and from WebContainer's stand-in, in a workspace of ${FILES}`;

export async function measure({ browser }) {
  const servers = await Promise.all([serveSite({ isolated: true }), startStandIn(), startModel()]);
  const [site, standIn, model] = servers;
  try {
    const page = await browser.newPage();
    await page.evaluateOnNewDocument(
      (url) => (window.WEBCONTAINER_API_IFRAME_URL = url),
      standIn.url,
    );
    await page.goto(site.url);
    await page.evaluate(
      async (model, length) => {
        const { openPlayground, webcontainer } = await import("/lib/index.js");
        const files = Object.fromEntries(
          Array.from({ length }, (_, n) => [`d${n % 250}/${n}`, `${n} `.repeat(200)]),
        );
        window.conversation = await (
          await openPlayground({ model, sandboxes: [webcontainer()] })
        ).create({ files });
      },
      model.options,
      FILES,
    );
    const loadedEarly = await page.evaluate(
      () =>
        performance.getEntriesByType("resource").filter(({ name }) => name.includes("webcontainer"))
          .length,
    );

    async function step(name, command, expected) {
      model.script(call("shell", { command }), { text: "Done" });
      standIn.crossed.length = 0;
      assert.equal((await page.evaluate(() => conversation.send("Go"))).status, "done");
      const count = (kind) => standIn.crossed.filter(([each]) => each === kind).length;
      return [
        {
          name: `${name}: files in`,
          value: count("writeFile"),
          target: expected && { atMost: expected.in },
        },
        {
          name: `${name}: files out`,
          value: count("readFile"),
          target: expected && { atMost: expected.out },
        },
      ];
    }
    const rows = await step("first run", "ls");
    await page.evaluate(() => conversation.files.write("d1/1", "by the user"));
    rows.push(...(await step("the user changed one", "ls", { in: 1, out: 0 })));
    rows.push(...(await step("a run changed one", "cp d1/1 d2/2", { in: 0, out: 1 })));
    assert.equal(await page.evaluate(() => conversation.files.readText("d2/2")), "by the user");
    rows.push({
      name: "its scripts loaded before the first run",
      value: loadedEarly,
      target: { atMost: 0 },
    });
    return rows.map((row) => ({ ...row, unit: "" }));
  } finally {
    for (const server of servers) server.close();
  }
}
