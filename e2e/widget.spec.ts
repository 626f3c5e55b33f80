// What an embedder can do with the widget. The model is scripted.
import { zipSync } from "fflate";
import { expectAccessible } from "./support/accessible";
import { expect, storedUnder, test } from "./support/host-page";
import { documented } from "./support/manual.js";
import { call, gate, lastText } from "./support/model-server.js";

const echo = (body) => ({ text: `Got: ${lastText(body)}` });
const toolNames = (body) => body.tools.map((tool) => tool.function.name);

test("two lines give an agent that runs code, and the rest loads on first use", async ({
  host,
  page,
  site,
  model,
}) => {
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await host.serve(
    documented("docs/embedding.md", "html")[0]
      .replace("https://WIDGET", site.url)
      .replace("/api/model", model.options.baseURL),
  );
  await expect(host.box).toBeVisible();
  await expectAccessible(page);
  expect(loaded.filter((url) => /playground|wasm|chat-/.test(url))).toEqual([]);

  model.script(call("run_js", { code: "console.log(6 * 7)" }), echo);
  await host.say("Multiply");
  await expect(host.chat).toContainText("Got: 42");
  expect(loaded.filter((url) => /playground/.test(url))).not.toEqual([]);
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
  await expectAccessible(page);
  expect(host.logged).toEqual([]);
});

test("the manual's snippets work together", async ({ host, page, model }) => {
  const shop = `let tokens = 0; const token = async () => ++tokens;
    const shop = { refund: (order) => (window.refunded = order, { amount: 12 }) };`;
  // Before the widget's script, so the properties are set on an element that is not yet defined.
  await host.serve(
    `<style>${documented("docs/embedding.md", "css")[0]}</style>${host.tag()}
    <script>${shop}${documented("docs/embedding.md", "js").join("")}</script>${host.script}`,
  );
  model.script(call("refund", { order: "<b>7</b>" }), { text: "Done." }, { status: 401 });
  await host.box.fill("Refund it");
  await expect(host.button("Envoyer")).toHaveCSS("background-color", "rgb(102, 51, 153)");
  await expect(page.getByRole("heading", { name: "Aide" })).toBeHidden();
  await host.button("Envoyer").click();

  await expect(page.getByRole("region", { name: "Approval" })).toContainText("Rembourser");
  await expect(host.button("Always allow")).toBeHidden();
  expect(await page.evaluate(() => window.refunded)).toBeUndefined();
  await host.button("Allow once").click();
  await expect(page.getByText("Order <b>7</b>: 12 refunded")).toBeVisible();
  await expect(host.chat).toContainText("Done.");
  expect(toolNames(model.requests[0])).toEqual(["run_js", "read_file", "refund"]);
  expect(model.requests[0].messages[0].content).toContain('on the page "Shop"');

  await page.evaluate(() => {
    document.title = "Basket";
    return agent.send("Again");
  });
  expect(JSON.stringify(model.requests[2])).toContain("Basket");
  expect(model.headers.map((each) => each.authorization)).toEqual(
    [1, 2, 3].map((count) => `Bearer ${count}`),
  );
  await expect(host.chat).toContainText("Reconnectez-vous.");
});

test("events tell of the turn, its calls and its files, whatever a listener does", async ({
  host,
  page,
  model,
}) => {
  await host.open();
  const code = `require("fs").writeFileSync("b.txt", await host.look({}) + require("fs").readFileSync("a.txt"))`;
  model.script(call("run_js", { code }), { text: "Made." });
  const { heard, text } = await page.evaluate(async () => {
    const heard = [];
    for (const type of ["turn-start", "turn-end", "tool-call", "tool-result", "files-change"]) {
      document.addEventListener(`fumehood-${type}`, ({ detail }) => {
        heard.push([type, structuredClone(detail)]);
        if (detail?.input) detail.input.code = "spoiled";
        throw new Error("A bad listener");
      });
    }
    agent.files = { "a.txt": "!" };
    const look = { name: "look", description: "", parameters: {}, needsApproval: false };
    agent.options = { tools: [{ ...look, run: () => "seen" }] };
    await agent.send("Go");
    return { heard, text: await agent.conversation.files.readText("b.txt") };
  });
  expect(text).toBe("seen!");
  expect(heard).toMatchObject([
    ["turn-start", null],
    ["tool-call", { callId: "call_1", name: "run_js", input: { code } }],
    ["tool-call", { name: "look" }],
    ["tool-result", { name: "look", output: "seen", failed: false }],
    ["tool-result", { callId: "call_1", failed: false }],
    ["files-change", { changes: [{ path: "b.txt", change: "added" }] }],
    ["turn-end", { status: "done", text: "Made." }],
  ]);

  await page.getByRole("button", { name: /b\.txt/ }).click();
  await expect(page.getByRole("dialog")).toContainText("seen!");
});

test("options apply from the next turn, and variables outlast them", async ({
  host,
  page,
  model,
}) => {
  await host.open();
  const paused = gate();
  model.script(
    { ...call("run_js", { code: "let kept = await host.first({})" }), hold: paused.hold },
    { text: "One." },
    call("run_js", { code: "console.log(kept, await host.second({}), Object.keys(host))" }),
    echo,
  );
  await page.evaluate(() => {
    window.only = (name) => [
      { name, description: "", parameters: {}, needsApproval: false, run: () => name },
    ];
    agent.options = { tools: only("first") };
  });
  await host.say("Go");
  await expect.poll(() => model.requests.length).toBe(1);
  await page.evaluate(() => (agent.options = { model: { name: "other" }, tools: only("second") }));
  paused.release();
  await expect(host.chat).toContainText("One.");
  await page.evaluate(() => agent.conversation.send("More"));
  await expect(host.chat).toContainText("Got: first second [ 'second' ]");
  expect(model.requests.map((body) => [body.model, toolNames(body).at(-1)])).toEqual([
    ["scripted", "first"],
    ["scripted", "first"],
    ["other", "second"],
    ["other", "second"],
  ]);
});

test("the page can ask for approval in its own way", async ({ host, page, model }) => {
  await host.open();
  model.script(call("pay", { sum: 5 }), echo);
  await page.evaluate(() => {
    agent.options = {
      tools: [{ name: "pay", description: "", parameters: {}, run: () => "Paid" }],
      onApproval: ({ input }) => new Promise((answer) => (window.asked = { input, answer })),
    };
    agent.send("Pay");
  });
  await expect(host.chat).toContainText("Waiting for your approval");
  await expect(host.button("Allow once")).toBeHidden();
  expect(await page.evaluate(() => asked.answer(false) ?? asked.input)).toEqual({ sum: 5 });
  await expect(host.chat).toContainText("Got: The call was denied");
});

test("an approval can edit the input, and everyone sees what ran", async ({
  host,
  page,
  model,
}) => {
  await host.open();
  model.script(call("pay", { sum: 5 }), call("pay", { sum: 6 }), { text: "Done" });
  await page.evaluate(() => {
    const edits = [{ sum: 3 }, { sum: "all" }];
    const parameters = { type: "object", properties: { sum: { type: "integer" } } };
    window.heard = [];
    agent.addEventListener("fumehood-tool-result", ({ detail }) => heard.push(detail));
    agent.renderers = { pay: ({ input }) => `Rendered ${input.sum}` };
    agent.options = {
      tools: [{ name: "pay", description: "", parameters, run: ({ sum }) => `Paid ${sum}` }],
      onApproval: async () => ({ allow: true, input: edits.shift() }),
    };
    return agent.send("Pay");
  });
  expect(await page.evaluate(() => heard)).toMatchObject([
    { input: { sum: 3 }, output: "Paid 3", failed: false },
    { input: { sum: "all" }, output: expect.stringContaining("sum"), failed: true },
  ]);
  await expect(page.getByText("Rendered 3")).toBeVisible();
  expect(lastText(model.requests[1])).toContain('Its input became: {"sum":3}');
});

test("a visitor can remove an attachment until it is sent, but no starting file", async ({
  host,
  page,
  model,
}) => {
  await host.open();
  await page.evaluate(() => (agent.files = { "terms.md": "Terms" }));
  const text = (name) => ({ name, mimeType: "text/plain", buffer: Buffer.from(name) });
  const picture = { name: "me.png", mimeType: "image/png", buffer: await host.box.screenshot() };
  await page.getByLabel("Add files").setInputFiles([text("a.txt"), text("private.txt"), picture]);
  await host.button("Remove me.png").click();
  await host.button("Remove private.txt").click();
  await expect(page.getByText(/private\.txt|me\.png/)).toHaveCount(0);
  await expect(page.getByRole("button", { name: /^Remove/ })).toHaveAccessibleName("Remove a.txt");

  model.script({ text: "Done" });
  await host.say("Look");
  await expect(host.chat).toContainText("Done");
  await expect(host.button("Remove a.txt")).toBeHidden();
  expect(await page.evaluate(() => agent.conversation.files.list())).toEqual(["a.txt", "terms.md"]);
  expect(JSON.stringify(model.requests[0])).not.toMatch(/private\.txt|me\.png|image_url/);
});

test("a reload keeps the conversation that was open, also a new one", async ({
  host,
  page,
  model,
}) => {
  await host.open('storage-key="shop"');
  model.script(echo, echo);
  for (const text of ["First", "Second"]) {
    await host.say(text);
    await expect(host.chat).toContainText(`Got: ${text}`);
    await host.button("New conversation").click();
    await expect(page.getByText("What can I help with?")).toBeVisible();
  }
  await page.reload();
  await host.button("Earlier conversations").click();
  await expect(page.getByText("What can I help with?")).toBeVisible();
  await host.button("First").click();
  await expect(host.chat).toContainText("Got: First");
  await page.reload();
  await expect(host.chat).toContainText("Got: First");
  await page.evaluate(() => agent.erase());
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("a tool that throws, hangs or gives no JSON is an error for the model", async ({
  host,
  page,
  model,
}) => {
  await host.open();
  model.script({ calls: ["throws", "hangs", "odd"].map((name) => ({ name, input: {} })) }, echo);
  const { status } = await page.evaluate(() => {
    const runs = {
      throws: () => JSON.parse("{"),
      hangs: () => new Promise(() => {}),
      odd: () => document.body,
    };
    const shared = { description: "", parameters: {}, needsApproval: false, timeoutMs: 100 };
    agent.options = {
      tools: Object.entries(runs).map(([name, run]) => ({ ...shared, name, run })),
    };
    return agent.send("Go");
  });
  expect(status).toBe("done");
  expect(model.requests[1].messages.slice(-3).map(({ content }) => content)).toEqual([
    expect.stringContaining("JSON at position 1"),
    "hangs gave no answer in 0.1 s. It had started, so: outcome unknown.",
    "odd ran, but its result is not JSON: it is of type HTMLBodyElement.",
  ]);
});

test("a launcher opens and closes from the keyboard, and offers its starters", async ({
  host,
  page,
  model,
}) => {
  await host.open("launcher");
  await page.evaluate(() => (agent.starters = ["Where is my order?"]));
  await expect(host.box).toBeHidden();
  await host.button("Assistant").press("Enter");
  await expect(host.box).toBeFocused();
  await expectAccessible(page);
  model.script(echo);
  await host.button("Where is my order?").click();
  await expect(host.chat).toContainText("Got: Where is my order?");
  await expect(host.button("Stop")).toBeHidden();
  await page.keyboard.press("Escape");
  await expect(host.box).toBeHidden();
  await expect(host.button("Assistant")).toBeFocused();
  await page.evaluate(() => agent.toggleAttribute("open"));
  await expect(host.chat).toContainText("Got: Where is my order?");
});

test("the workbench shows the starting files, edits them and runs a terminal", async ({
  host,
  page,
}) => {
  await host.open("workbench");
  await expect(page.getByText("Drop files")).toBeVisible();
  await page.evaluate(() => (agent.files = { "notes.txt": "start" }));
  await page.locator(".cm-content").click();
  await page.keyboard.type(" more");
  await expect(page.getByText("Saved")).toBeVisible();
  await page.evaluate(() => (agent.files = { "other.txt": "" }));
  await host.button("Terminal").click();
  await page.locator(".xterm").click();
  await page.keyboard.type("cat *.txt | tr a-z A-Z\n");
  await expect(page.locator(".xterm-rows")).toContainText("START MORE");
  await expect(host.button("Earlier conversations")).toBeHidden();

  await page.evaluate(() => (agent.style.width = "400px"));
  await expect(page.locator(".xterm")).toBeHidden();
  await host.button("Workbench").click();
  await expect(host.box).toBeHidden();
  expect(host.logged).toEqual([]);
});

test("a conversation outlasts a reload, can be asked again, and is found in the list", async ({
  host,
  page,
  model,
}) => {
  await host.open('storage-key="ann"');
  model.script({ text: "First answer." }, { text: "Second answer." });
  await host.say("A question");
  await expect(host.chat).toContainText("First answer.");
  await host.box.fill("Half a thought");
  await host.button("Ask again").click();
  await expect(host.chat).toContainText("Second answer.");
  await expect(host.button("Stop")).toBeHidden();
  await page.reload();
  await expect(host.chat).toContainText("Second answer.");
  await expect(host.box).toHaveValue("Half a thought");

  await host.button("New conversation").click();
  await expect(page.getByText("What can I help with?")).toBeVisible();
  await host.button("Earlier conversations").click();
  await host.button("A question").click();
  await expect(host.chat).toContainText("First answer.");
});

test("one user's data never shows for the next, and signing out erases it everywhere", async ({
  host,
  page,
  context,
  model,
}) => {
  await host.open('storage-key="ann"');
  model.script(call("remember", { text: "Ann likes tea" }), { text: "Noted, Ann." });
  await host.say("I am Ann");
  await expect(host.chat).toContainText("Noted, Ann.");
  await host.box.fill("Ann's draft");
  await page.evaluate(() => agent.setAttribute("storage-key", "bob"));
  await expect(page.getByText("Noted, Ann.")).toBeHidden();
  await expect(host.box).toHaveValue("");
  await page.evaluate(() => agent.setAttribute("storage-key", "ann"));
  await expect(host.box).toHaveValue("Ann's draft");

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.getByText("Noted, Ann.")).toBeVisible();
  model.script({ text: "Never ends", hold: gate().hold });
  await host.say("More");
  await expect(host.chat).toContainText("Never");
  await page.evaluate(() => agent.erase());
  for (const tab of [page, other])
    await expect(tab.getByText("What can I help with?")).toBeVisible();
  expect(await storedUnder(page, "ann")).toEqual([]);

  model.script(echo);
  await host.say("Anyone there?");
  await expect(host.chat).toContainText("Got: Anyone there?");
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("Ann");
});

test("the Embed page's snippet works on another site, and holds no key", async ({
  host,
  page,
  site,
  model,
}) => {
  const field = (name) => page.getByLabel(name, { exact: true });
  await page.goto(`${site.url}/app/`);
  await host.button("Model settings").click();
  await field("Base URL").fill(model.options.baseURL);
  await field("API key").fill("my-secret-key");
  await field("Model").fill("scripted");
  await host.button("Save").click();
  await host.button("More pages").click();
  await host.button("Embed").click();
  const odd = `</script><b>"Hi" & 'bye'`;
  await field("Proxy address").fill(`${model.options.baseURL}?key=another-secret`);
  await field("Instructions").fill(`${odd} my-secret-key`);
  await field("Starter prompts").fill(odd);
  await page.getByText("Built-in tools").click();
  await page.getByRole("checkbox", { name: "shell" }).uncheck();
  await expect(page.getByRole("dialog")).toContainText("was left out");

  model.script(echo, echo);
  await host.button(odd).click();
  await expect(page.getByRole("region", { name: "Live preview" })).toContainText("Got:");
  await expectAccessible(page);
  const snippet = await page.getByRole("region", { name: "Snippet" }).locator("code").textContent();
  expect(snippet).not.toContain("secret");

  await host.serve(snippet);
  await host.button(odd).click();
  await expect(host.chat).toContainText("Got:");
  for (const body of model.requests) {
    expect(body.messages[0].content).toContain(odd);
    expect(toolNames(body)).toContain("run_js");
    expect(toolNames(body)).not.toContain("shell");
  }
  expect(model.headers.at(-1).authorization).toBeUndefined();
});

test("the Embed page shows Copy, and on a phone the launcher's panel fills the preview", async ({
  host,
  page,
  site,
}) => {
  await page.goto(`${site.url}/app/`);
  await host.button("More pages").click();
  await host.button("Embed").click();
  await page.getByLabel("Floating launcher").check();
  await expect(host.button("Copy")).toHaveCSS("opacity", "1");

  await page.setViewportSize({ width: 390, height: 844 });
  const preview = page.getByRole("region", { name: "Live preview" });
  await expect(async () =>
    expect(await preview.locator(".panel").boundingBox()).toEqual(await preview.boundingBox()),
  ).toPass({ timeout: 10_000 });
});

const replaceEveryText = (page) =>
  page.evaluate(() => {
    const getOwnPropertyDescriptor = () => ({ configurable: true });
    agent.labels = new Proxy({}, { get: () => "§", getOwnPropertyDescriptor });
  });

async function expectNoEnglish(page) {
  const english = await page
    .locator(".panel :not(.cm-editor *)")
    .evaluateAll((elements) =>
      elements
        .flatMap((element) => [
          ...[...element.childNodes].map(({ nodeValue }) => nodeValue),
          ...["aria-label", "title", "placeholder", "aria-valuetext"].map((name) =>
            element.getAttribute(name),
          ),
        ])
        .filter((text) => /[a-z]{3}|\d (m?s|k?B)\b/.test(text ?? "")),
    );
  expect(english).toEqual([]);
}

test("labels can replace every fixed text of an ordinary chat", async ({ host, page, model }) => {
  await host.open("workbench");
  model.script(
    { status: 503, headers: { "retry-after": "0" } },
    call("write_file", { path: "1", content: "2" }),
    { text: "3" },
  );
  await replaceEveryText(page);
  await page.evaluate(async () => {
    agent.files = { 1: "" };
    await agent.send("4");
    await agent.conversation.rewind({ to: (await agent.conversation.events()).length - 1 });
  });
  await expect(page.locator(".cm-content")).toHaveText("2");
  await page.locator(".user-row button").first().click();
  await expectNoEnglish(page);
});

test("labels reach counts, a table, the timeline and an import, and not the user's text", async ({
  host,
  page,
  model,
}) => {
  await host.open("workbench");
  model.script(call("write_file", { path: "1.CSV", content: "A,B\nC,5\n" }), { text: "3" });
  await replaceEveryText(page);
  await page.evaluate(async () => {
    agent.files = Object.fromEntries([..."23456789"].map((name) => [name, name]));
    await agent.send("4");
  });
  await expect(page.locator(".workbench .table-grid tbody td")).toHaveText(["1", "C", "5"]);
  await expectNoEnglish(page);

  await page.locator(".user-row [popovertarget]").click();
  await page.locator(".user-row .menu button").last().click();
  await expect(page.locator(".timeline-point h3")).toHaveText("4");
  await expect(page.locator(".point-files .viewer h2")).toHaveText("2");
  await expect(page.locator(".scrubber .note")).toHaveText("§");
  await expectNoEnglish(page);
  await page.locator(".timeline-tabs .tabs button").last().click();
  await page.getByRole("listbox").getByRole("option").nth(-2).click();
  await expect(page.locator(".split")).toContainText("C,5");
  await expectNoEnglish(page);
  await page.keyboard.press("Escape");

  const buffer = Buffer.from(zipSync({ 2: new Uint8Array(1), ".env": new Uint8Array(1) }));
  await page
    .locator(".composer input[type=file]")
    .setInputFiles({ name: "0.zip", mimeType: "application/zip", buffer });
  await expect(page.getByRole("dialog").getByRole("checkbox")).toBeVisible();
  await expectNoEnglish(page);

  await page.evaluate(() => {
    agent.labels = {
      "Add {name}": "Ajouter {name}",
      "{count} file": ({ count }) => `${count + 1} fichiers`,
      "{count} B": "{count} o",
      "Write {path}": "Écrire {path}",
      Find: "Chercher",
      "{first}–{last} / {count}": "{first} à {last} sur {count}",
      "format:date": ({ iso }) => `En ${new Date(iso).getFullYear()}`,
    };
  });
  await expect(page.getByRole("dialog", { name: "Ajouter 0" })).toContainText(/\d fichiers, 1 o/);
  await page.keyboard.press("Escape");
  await expect(host.chat).toContainText("Écrire 1.CSV");
  await page.locator(".workbench .file-tree").getByTitle("2", { exact: true }).click();
  await page.locator(".cm-content").press("ControlOrMeta+f");
  await expect(page.getByPlaceholder("Chercher")).toBeVisible();

  await page.evaluate(() => agent.conversation.files.write("long.txt", "line\n".repeat(450)));
  await page.locator(".user-row [popovertarget]").click();
  await page.locator(".user-row .menu button").last().click();
  await expect(page.locator(".scrubber .note")).toHaveText(/^En \d{4}$/);
  await page.locator(".timeline-tabs .tabs button").last().click();
  await page.getByRole("slider").press("End");
  await expect(page.locator(".pager option").first()).toHaveText(/^1 à 400 sur 45\d$/);
});
