// How the widget behaves in somebody else's page. The model is scripted.

import { expect, test } from "./support/host-page";
import { documented } from "./support/manual.js";
import { call, gate, lastText } from "./support/model-server.js";

const echo = (body) => ({ text: `Got: ${lastText(body)}` });
const [STRICT, WITH_PREVIEWS] = documented("docs/embedding.md", "csp");

const chart = {
  data: { url: "t.csv" },
  mark: "bar",
  encoding: { x: { field: "a", type: "nominal" }, y: { field: "b", type: "quantitative" } },
};
const USES_MOST = [
  call("shell", { command: `printf 'a,b\\nx,1\\n' > t.csv; node -e 'console.log(6 * 7)'` }),
  call("read_table", { path: "t.csv" }),
  call("write_file", { path: "t.vl.json", content: JSON.stringify(chart) }),
  call("search_files", { pattern: "x" }),
  { text: "All **done**.\n\n```js\nlet a\n```" },
];

async function useMost(host, model) {
  model.script(...USES_MOST);
  await host.say("Go");
  await expect(host.chat.getByRole("strong")).toHaveText("done");
  await expect(host.chat.locator(".file-card img").first()).toBeVisible();
  await expect(host.chat.locator(".failed")).toHaveCount(0);
  expect(lastText(model.requests[1])).toContain("42");
}

test("no style or global leaks in or out", async ({ host, page, model, site }) => {
  await host.serve(`<style>
    main { color: red; font: italic 30px serif; letter-spacing: 5px; text-transform: uppercase; --accent: red; --text: red }
    p, button, textarea, .composer, .panel { display: none !important }
  </style>${host.tag("workbench")}<input>`);
  const survey = () =>
    page.evaluate(() => ({
      // Playwright adds its own.
      globals: Reflect.ownKeys(window)
        .map(String)
        .filter((name) => !/playwright/i.test(name)),
      outside: document.documentElement.outerHTML,
      sheets: document.adoptedStyleSheets.length,
    }));
  const before = await survey();
  await page.evaluate((url) => void import(url), `${site.url}/lib/widget.js`);
  await page.evaluate(() => {
    document.addEventListener("keydown", (event) => event.key === "/" && event.preventDefault());
  });
  await useMost(host, model);
  await host.button("Terminal").click();
  await expect(page.locator(".xterm")).toBeVisible();
  expect(await survey()).toEqual(before);

  const reply = host.chat.getByText("All done");
  await expect(reply).toHaveCSS("color", "rgb(27, 28, 30)");
  await expect(reply).toHaveCSS("letter-spacing", "normal");
  await expect(reply).toHaveCSS("text-transform", "none");
  await expect(reply).toHaveCSS("font-style", "normal");
  await host.box.pressSequentially("a/b");
  await expect(host.box).toHaveValue("a/b");
});

test("two widgets are independent", async ({ host, page, model }) => {
  await host.serve(host.script + host.tag("", "one") + host.tag('theme="dark"', "two"));
  model.script(call("run_js", { code: "let mine = 1; for (;;);" }));
  await page.evaluate(() => {
    one.labels = { title: "First" };
    one.send("Spin");
  });
  await expect(page.locator("#one .step .spinner")).toBeVisible();
  model.script(call("run_js", { code: "console.log(typeof mine)" }), echo);
  await page.evaluate(() => two.send("Look"));
  await expect(page.locator("#two").getByText("Got: undefined")).toBeVisible();
  await expect(page.locator("#two h2")).toHaveText("Assistant");
  await page.evaluate(() => two.erase());
  expect(await page.evaluate(() => one.conversation.status)).toBe("running");
});

test("moving it loses nothing", async ({ host, page, model }) => {
  await host.open();
  const paused = gate();
  model.script({ text: "Line\n\n".repeat(60) }, { text: "Half way", hold: paused.hold });
  await page.evaluate(async () => {
    await agent.send("Long");
    window.outcome = agent.send("Slow");
  });
  await expect(host.chat).toContainText("Half");
  await host.box.fill("Typed");
  await host.chat.evaluate(
    (chat) =>
      new Promise((done) => chat.addEventListener("scrollend", done) ?? chat.scrollTo(0, 300)),
  );
  await page.evaluate(() => document.body.prepend(agent));
  paused.release();
  expect(await page.evaluate(() => outcome)).toMatchObject({ status: "done", text: "Half way" });
  await expect(host.box).toHaveValue("Typed");
  expect(await host.chat.evaluate((chat) => chat.scrollTop)).toBe(300);
});

test("removing it ends the turn and every worker, and it can come back", async ({
  host,
  page,
  model,
}) => {
  await host.open("workbench");
  await useMost(host, model);
  model.script(
    call("write_file", { path: "a.html", content: "<script type=module>let a</script>" }),
    call("preview", { path: "a.html" }),
    call("run_js", { code: "let kept = 5" }),
    call("run_js", { code: "console.log('spinning'); for (;;);" }),
  );
  await page.evaluate(() => {
    window.outcome = agent.send("Spin");
    window.removed = agent;
  });
  // The widget comes from another origin.
  await host.button("Allow once").click();
  await expect.poll(() => model.requests.length).toBe(9);
  await host.button("Terminal").click();
  await page.locator(".xterm").click();
  await page.keyboard.type("echo a$((1+1))\n");
  await expect(page.locator(".xterm-rows")).toContainText("a2");
  expect(page.workers().length).toBeGreaterThan(1);

  await page.evaluate(() => agent.remove());
  expect(await page.evaluate(() => outcome)).toMatchObject({ status: "stopped" });
  await expect.poll(() => page.workers().map((worker) => worker.url())).toEqual([]);
  expect(page.frames()).toHaveLength(1);

  await page.evaluate(() => document.body.append(removed));
  await expect(host.chat).toContainText("You stopped this turn.");
  model.script(call("run_js", { code: "console.log(kept)" }), echo);
  await host.say("Back");
  await expect(host.chat).toContainText("Got: 5");
  expect(host.logged).toEqual([]);
});

test("each mistake is named in the widget and the console, until it is mended", async ({
  host,
  page,
  model,
}) => {
  await host.serve(
    `${host.script}<fumehood-agent id="agent" baseurl="/x" theme="blue" api-key="k"></fumehood-agent>`,
  );
  await page.evaluate(() => {
    const parameters = { properties: { to: { type: "text" } } };
    agent.options = { tools: [{ name: "shell", description: "", parameters, run() {} }] };
    agent.starters = "Hello";
  });
  for (const fix of [
    'Add an attribute such as base-url="',
    'Add the attribute model="',
    "baseurl is spelled base-url",
    'Use "light", "dark"',
    "behind a proxy",
    "Two tools are named shell. Rename",
    "properties.to.type: expected one of string",
    "starters must be a list",
  ]) {
    await expect(page.getByRole("alert")).toContainText(fix);
    expect(host.logged.filter((line) => line.includes(fix))).toHaveLength(1);
  }
  await host.say("Hello");
  await expect(host.box).toHaveValue("Hello");
  expect(await page.evaluate(() => agent.send("Hi").catch(({ code }) => code))).toBe("bad_input");

  await page.evaluate(({ baseURL, name }) => {
    for (const attribute of ["baseurl", "theme", "api-key"]) agent.removeAttribute(attribute);
    agent.starters = [];
    agent.options = { model: { baseURL, name }, limits: { steps: "many" } };
  }, model.options);
  await expect(page.getByRole("alert")).toHaveText(/^[^\n]*limits.steps[^\n]*$/);
  await page.evaluate(() => (agent.options = { model: agent.options.model }));
  await expect(page.getByRole("alert")).toBeHidden();
  model.script(echo);
  await host.button("Send").click();
  await expect(host.chat).toContainText("Got: Hello");
});

test("the documented policy is enough", async ({ host, model }) => {
  await host.open("", STRICT);
  await useMost(host, model);
  expect(host.logged).toEqual([]);
});

test("the documented policy for previews is enough for the workbench too", async ({
  host,
  page,
  model,
}) => {
  await host.open("workbench", WITH_PREVIEWS);
  const content = `export default () => <p style={{ color: "red" }}>Sum {1 + 2}</p>`;
  model.script(
    call("write_file", { path: "App.tsx", content }),
    call("preview", { path: "App.tsx" }),
    echo,
  );
  await host.say("Go");
  await host.button("Allow once").click();
  await expect(host.chat).toContainText("Sum 3");
  await expect(page.locator(".cm-content")).toBeVisible();
  await host.button("Terminal").click();
  await expect(page.locator(".xterm")).toBeVisible();
  expect(host.logged).toEqual([]);
});

for (const [name, policy, fix] of [
  ["blob workers", STRICT.replace("blob: WIDGET", "WIDGET"), "worker-src blob: http"],
  ["the widget's workers", STRICT.replace("blob: WIDGET", "blob:"), "worker-src blob: http"],
  ["plain workers", `${STRICT}; require-trusted-types-for 'script'`, "Trusted Types"],
  ["wasm", STRICT.replace("'wasm-unsafe-eval'", ""), "must have script-src 'wasm-unsafe-eval'"],
  ["the widget's files", STRICT.replace("WIDGET MODEL", "MODEL"), "must have connect-src http"],
  ["the model", STRICT.replace("WIDGET MODEL", "WIDGET"), "to connect-src"],
]) {
  test(`a policy that blocks ${name} gets a message with the fix`, async ({
    host,
    page,
    model,
  }) => {
    await host.open("", policy);
    model.script(call("run_js", { code: "1" }), { text: "Sorry." });
    await host.say("Go");
    await expect(page.locator(".notice.failed").first()).toContainText(fix);
    expect(host.logged.filter((line) => line.startsWith("Fumehood:")).join()).toContain(fix);
  });
}

test("bad starting files are named, until they are mended", async ({ host, page }) => {
  await host.open("workbench");
  for (const [files, fix] of [
    ["{ a: 5 }", "a string or a Uint8Array for each path"],
    ["{ '../a': '' }", "Use a relative path"],
    ["new Map([['a', '']])", "files must be an object"],
  ]) {
    await page.evaluate(`agent.files = ${files}`);
    await expect(page.getByRole("alert")).toContainText(fix);
    await page.evaluate(() => (agent.files = {}));
    await expect(page.getByRole("alert")).toBeHidden();
  }
});

test("it leaves alone a form, a dialog and a shadow root around it", async ({
  host,
  page,
  model,
}) => {
  const again = host.script.replace("widget.js", "widget.js?again");
  await host.serve(`${host.script}${again}<div><template shadowrootmode="open">
    <dialog><form method="dialog">${host.tag("launcher open")}</form></dialog></template></div>`);
  const dialog = page.locator("dialog");
  await dialog.evaluate((dialog) => dialog.showModal());
  model.script({ text: "Half way", hold: gate().hold });
  await host.box.fill("Go");
  await host.box.press("Enter");
  await expect(host.chat).toContainText("Half");
  await page.keyboard.press("Escape");
  await expect(host.chat).toContainText("You stopped this turn.");
  await host.button("Edit").click();
  await page.keyboard.press("Escape");
  await expect(host.button("Edit")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(host.button("Assistant")).toBeFocused();
  await expect(dialog).toHaveAttribute("open");
  expect(host.logged).toEqual([]);
});

test("a dropped file opens in a dialog, which closing the launcher does not hide", async ({
  host,
  page,
}) => {
  await host.open("launcher open");
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["Dropped"], "a.txt"));
    return data;
  });
  await host.box.dispatchEvent("drop", { dataTransfer });
  await page.getByRole("button", { name: /^a\.txt/ }).click();
  await expect(page.getByRole("dialog")).toContainText("Dropped");
  await page.evaluate(() => agent.removeAttribute("open"));
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await expect(host.box).toBeHidden();
});

test("the page hears the keys in a field that its renderer made", async ({ host, page, model }) => {
  await host.open();
  model.script(call("list_files"), echo);
  await page.evaluate(() => {
    agent.renderers = { list_files: () => document.createElement("input") };
    document.addEventListener("keydown", ({ key }) => (window.heard = key));
    return agent.send("Go");
  });
  await page.locator("[slot] input").press("a");
  expect(await page.evaluate(() => window.heard)).toBe("a");
});

test("it keeps its looks in another document", async ({ host, page, model }) => {
  await host.serve(`${host.script}${host.tag()}<iframe width="500" height="650"></iframe>`);
  model.script(echo);
  await page.evaluate(() => frames[0].document.body.append(agent));
  const frame = page.frameLocator("iframe");
  await expect(frame.locator("fumehood-agent")).toHaveCSS("height", "600px");
  await frame.getByLabel("Message").fill("Hello");
  await page.keyboard.press("Enter");
  await expect(frame.getByText("Got: Hello")).toBeVisible();
});

test("in a right-to-left page, code and English still read from the left", async ({
  host,
  page,
  model,
}) => {
  await host.open('dir="rtl" workbench');
  model.script({ text: "مرحبا\n\n```js\nlet a;\n```" });
  await page.evaluate(() => {
    agent.files = { "a.js": "let a;" };
    return agent.send("Hello!");
  });
  await expect(host.chat.getByText("مرحبا")).toHaveCSS("direction", "rtl");
  for (const selector of [".user-message", ".code", ".cm-content"])
    await expect(page.locator(selector)).toHaveCSS("direction", "ltr");
});
