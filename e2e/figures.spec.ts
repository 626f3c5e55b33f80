// Maths, diagrams and links in what a model writes.
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { test as testOfWidget } from "./support/host-page";
import { documented } from "./support/manual.js";
import { call, chatChunks, gate, sse } from "./support/model-server.js";
import { listen } from "./support/site.js";

const fenced = (source) => `\n\n\`\`\`mermaid\n${source}\n\`\`\`\n\n`;
const FLOW = fenced("flowchart LR\n  Order --> Ship");
const svgOf = async (image) => decodeURIComponent(await image.getAttribute("src"));

test("maths and diagrams load on first use, also while streaming, and follow the theme", async ({
  app,
  model,
  page,
}) => {
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  const text = `So $x^2$, not $\\nope$.${FLOW}${fenced("flowchart LR\n  A --> (")}\`\`\`mermaid\npie`;
  const { hold, release } = gate();
  model.script(
    { text: "It is **$10** and $20." },
    { raw: sse(...chatChunks({ text, calls: [] }).filter(isText)), hold, end: "hang" },
  );
  await app.start();
  await app.say("Price?");
  await expect(app.chat.locator("strong")).toHaveText("$10");
  expect(loaded.filter((url) => /maths|diagram|mermaid/.test(url))).toEqual([]);

  await app.say("Draw it");
  const image = app.chat.getByRole("img", { name: /^Diagram: flowchart LR\s+Order --> Ship/ });
  await expect(app.chat.locator("math msup")).toHaveText("x2");
  await expect(app.chat).toContainText("not $\\nope$.");
  await expect(image).toBeVisible();
  await expect(app.chat).toContainText(/A --> \(.*cannot be drawn. Parse error/s);
  // The last fence is still open.
  await expect(app.chat.locator(".diagram")).toHaveCount(2);
  expect(await svgOf(image)).toMatch(/#e9f3f2.*Ship/s);
  await expectAccessible(page);

  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => svgOf(image)).toContain("#182927");
  await expect(page.locator("iframe")).toHaveCount(0);
  release();
});

const isText = (chunk) => chunk.choices?.[0]?.delta?.content;

test("a diagram or a formula runs no script, makes no request and restyles nothing", async ({
  app,
  model,
  page,
}) => {
  const asked = [];
  const server = await listen((request, response) => response.end(String(asked.push(request.url))));
  const init = { securityLevel: "loose", themeCSS: `*{background:url(${server.url}/css)}` };
  const long = Array.from({ length: 300 }, (_, at) => `n${at} --> n${at + 1}`).join("\n");
  const text = [
    fenced(`%%{init: ${JSON.stringify(init)}}%%
      flowchart LR
      A["<img src='${server.url}/img' onerror='console.error(7)'><style>body{display:none}</style>One"]
      click A "${server.url}/link"`),
    fenced(`flowchart LR\n  B@{ img: "${server.url}/shape", label: "Two" }`),
    fenced(`flowchart LR\n${long}`),
    fenced("block-beta\n  a space:99999999 b"),
    `$\\href{${server.url}}{a}$ $\\includegraphics{${server.url}/a.png}$ $\\def\\a{\\a\\a}\\a$ $y$`,
  ].join("");
  model.script({ text });
  await app.start();
  await app.say("Draw");
  const diagrams = app.chat.locator(".diagram");
  await expect(diagrams.nth(0).locator("img")).toBeVisible();
  expect(await svgOf(diagrams.nth(0).locator("img"))).not.toMatch(
    /onerror|display:none\}One|\/css/,
  );
  await expect(diagrams.nth(1)).toContainText("cannot be drawn");
  await expect(diagrams.nth(2)).toContainText("It is too large.");
  await expect(diagrams.nth(3)).toContainText("It took too long.");
  await expect(app.chat.locator("math")).toHaveText(["y"]);
  await expect(page.locator(".prose :is(a[href], style)")).toHaveCount(0);
  expect(asked).toEqual([]);
  server.close();
});

test("a Gantt chart's dates do not overlap", async ({ app, model }) => {
  model.script({ text: fenced("gantt\n  dateFormat YYYY-MM-DD\n  Build :2024-01-01, 30d") });
  await app.start();
  await app.say("Plan");
  const dates = (await svgOf(app.chat.locator(".diagram img"))).match(/>2024-01-\d\d</g);
  expect(dates).toHaveLength(8);
});

test("links and images lead to files with spaces in their names", async ({ app, model }) => {
  const names = [
    "my file 0.txt",
    "my%20file%201.txt",
    "<my file 2.txt>",
    "sandbox:/workspace/my file 3.txt",
    "sandbox:/mnt/data/my file 4.txt",
    "my file 5.txt#L2",
  ];
  const code = `
    for (let at = 0; at < 6; at++) fs.writeFileSync("my file " + at + ".txt", "Inside " + at);
    fs.writeFileSync("dot (2).svg", '<svg width="7" height="7"/>');
    fs.writeFileSync("the report (2).md", "![Dot](sandbox:/workspace/dot (2).svg) \\\\(z_1\\\\)");`;
  const links = names.map((name, at) => `[Link ${at}](${name})`).join(" ");
  model.script(call("run_js", { code }), { text: `${links} [Report](the report (2).md)` });
  await app.start();
  await app.say("Write");
  for (const at of names.keys()) {
    await app.button(`Link ${at}`).click();
    await expect(app.page.getByText(`Inside ${at}`, { exact: true })).toBeVisible();
  }
  await app.button("Report").click();
  await expect(app.files.getByRole("img", { name: "Dot" })).toHaveJSProperty("naturalWidth", 7);
  await expect(app.files.locator("math msub")).toBeVisible();
});

testOfWidget("the widget shows both, under the manual's policy", async ({ host, model, page }) => {
  model.script({ text: `$$\\overline{x}$$${FLOW}` });
  await host.open("", documented("docs/embedding.md", "csp")[1]);
  await host.say("Draw");
  await expect(host.chat.locator(".maths")).toHaveCSS("overflow-x", "auto");
  await expect(host.chat.getByRole("img", { name: /^Diagram/ })).toBeVisible();
  expect(await page.evaluate(() => document.adoptedStyleSheets.length)).toBe(0);
  expect(host.logged).toEqual([]);
});

testOfWidget("under a policy that forbids it, a diagram says so", async ({ host, model }) => {
  model.script({ text: FLOW });
  await host.open("", documented("docs/embedding.md", "csp")[0]);
  await host.say("Draw");
  await expect(host.chat).toContainText(/Ship.*drawn. This site's content policy forbids it/s);
});

test("many formulas are set over several frames", async ({ app, model, page }) => {
  model.script({ text: Array.from({ length: 200 }, (_, at) => `$x_{${at}}$`).join(" ") });
  await app.start();
  const counts = await page.evaluateHandle(() => {
    const counts = [];
    const count = () => {
      counts.push(document.querySelectorAll("math").length);
      requestAnimationFrame(count);
    };
    count();
    return counts;
  });
  await app.say("List them");
  await expect(app.chat.locator("math")).toHaveCount(200);
  const all = [...(await counts.jsonValue()), 200];
  expect(Math.max(...all.map((count, at) => count - (all[at - 1] ?? 0)))).toBeLessThanOrEqual(50);
});
