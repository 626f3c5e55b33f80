import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { expect } from "@playwright/test";
import { lacking } from "../scripts/extras.js";
import { expectAccessible } from "./support/accessible";
import { KEY, test } from "./support/examples.js";
import { call, lastText } from "./support/model-server.js";
import { listen } from "./support/site.js";

const CHAT = { model: "costly", messages: [{ role: "system", content: "Hello" }] };

const tokenFrom = async (proxy) =>
  (await (await fetch(`${proxy}/token`, { method: "POST" })).json()).token;

const post = (proxy, token, { path = "/v1/chat/completions", body = CHAT, ...init } = {}) =>
  fetch(proxy + path, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: typeof body === "string" ? body : JSON.stringify(body),
    ...init,
  });

const button = (page, name) => page.getByRole("button", { name, exact: true });

async function say(page, text) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await button(page, "Send").click();
}

async function expectAccessibleInBothThemes(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await expectAccessible(page);
  }
}

test.skip(...lacking("POSIX"));

test.describe("the proxy", () => {
  test("adds the key and pins the model, in every protocol", async ({ startProxy, model }) => {
    const proxy = await startProxy();
    const token = await tokenFrom(proxy);
    model.script({ text: "Chat" }, { text: "Responses" }, { text: "Messages" });
    const chat = await post(proxy, token, { body: { ...CHAT, models: ["costly"] } });
    expect(await chat.text()).toContain('"content":"Chat"');
    const responses = await post(proxy, token, { path: "/v1/responses", body: { input: [] } });
    expect(await responses.text()).toContain('"delta":"Responses"');
    const body = { max_tokens: 9, messages: [{ role: "user", content: "Hi" }] };
    const messages = await post(proxy, token, { path: "/v1/messages", body });
    expect(await messages.text()).toContain('"text":"Messages"');
    expect(model.headers[2]["x-api-key"]).toBe(KEY);
    expect(model.requests).toEqual([
      { ...CHAT, model: "pinned" },
      { input: [], model: "pinned" },
      { ...body, model: "pinned" },
    ]);
    expect(model.headers.map((each) => each.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`));
  });

  test("forwards nothing else", async ({ startProxy, model }) => {
    const proxy = await startProxy();
    const token = await tokenFrom(proxy);
    const claims = Buffer.from('{"user":"other","expires":9e15}').toString("base64url");
    for (const [status, given, init] of [
      [401, ""],
      [401, `${claims}.${token.split(".")[1]}`],
      [404, token, { path: "/v1/embeddings" }],
      [404, token, { method: "PUT" }],
      [400, token, { body: "{" }],
      [400, token, { body: "[]" }],
      [413, token, { body: { ...CHAT, padding: "x".repeat(8 * 1024 * 1024) } }],
    ])
      expect((await post(proxy, given, init)).status).toBe(status);
    expect([...model.headers, ...model.asked]).toEqual([]);

    // `fetch` would tidy these before sending them.
    const statusOf = async (options) =>
      (await once(httpRequest(proxy, { agent: false, ...options }).end(), "response"))[0].resume()
        .statusCode;
    expect(
      await statusOf({ method: "POST", path: "/token", headers: { host: "example.com" } }),
    ).toBe(401);
    expect(await statusOf({ path: "/plain-html/../proxy/server.js" })).toBe(404);
    expect(await statusOf({ path: "/plain-html/..%2fproxy/server.js" })).toBe(404);
  });

  test("keeps the key out of the provider's errors", async ({ startProxy, model }) => {
    const proxy = await startProxy();
    const token = await tokenFrom(proxy);
    model.script(
      { status: 401, body: { error: `Wrong key ${KEY.slice(0, 14)}***` } },
      {
        status: 429,
        body: { error: `Slow down, ${KEY}` },
        headers: { "retry-after": "7", "x-key": KEY },
      },
    );
    const refused = await post(proxy, token);
    expect([refused.status, await refused.json()]).toEqual([
      403,
      { error: { message: "The provider refused the proxy's MODEL_KEY." } },
    ]);
    const limited = await post(proxy, token);
    expect([limited.status, await limited.json()]).toEqual([429, { error: "Slow down, [key]" }]);
    expect(["retry-after", "x-key"].map((name) => limited.headers.get(name))).toEqual(["7", null]);
  });

  test("streams, hides a key split over two chunks, and hangs up with the client", async ({
    startProxy,
  }) => {
    const upstream = await listen(() => {});
    const proxy = await startProxy({ MODEL_URL: upstream.url });
    const replying = post(proxy, await tokenFrom(proxy));
    const [, source] = await once(upstream.server, "request");
    source.write(`data: first\n\ndata: ${KEY.slice(0, 9)}`);
    const reader = (await replying).body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await reader.read()).value).toBe("data: first\n\n");
    source.write(`${KEY.slice(9)}\n\n`);
    expect((await reader.read()).value).toBe("data: [key]\n\n");

    await Promise.all([once(source, "close"), reader.cancel()]);
    upstream.close();
    expect((await post(proxy, await tokenFrom(proxy))).status).toBe(502);
  });

  test("refuses a user who is over the quota, by requests or by size", async ({
    startProxy,
    model,
  }) => {
    for (const env of [{ REQUESTS_PER_HOUR: "1" }, { MB_PER_HOUR: "0.0001" }]) {
      const proxy = await startProxy(env);
      model.script({ text: "Hi" });
      expect(await (await post(proxy, await tokenFrom(proxy))).text()).toContain("Hi");
      const refused = await post(proxy, await tokenFrom(proxy));
      expect(refused.status).toBe(429);
      expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(3000);
    }
    expect(model.requests).toHaveLength(2);
  });

  test("takes the Embed page's snippet as it is copied, and no other site's request", async ({
    page,
    site,
    startProxy,
    model,
  }) => {
    const proxy = await startProxy();
    await page.goto(`${site.url}/app/`);
    await button(page, "More pages").click();
    await button(page, "Embed").click();
    const snippet = await page
      .getByRole("region", { name: "Snippet" })
      .locator("code")
      .textContent();
    await page.evaluate(
      ([url, body]) => fetch(url, { method: "POST", mode: "no-cors", body }).catch(() => {}),
      [`${proxy}/v1/chat/completions`, JSON.stringify(CHAT)],
    );
    expect(model.requests).toEqual([]);

    await page.goto(`${proxy}/plain-html/`);
    const paste = (html) => {
      document.body.replaceChildren(document.createRange().createContextualFragment(html));
    };
    await page.evaluate(paste, snippet);
    model.script({ text: "Through the proxy" });
    await say(page, "Hello");
    await expect(page.getByText("Through the proxy").first()).toBeVisible();
    await page.reload();
    await page.evaluate(paste, snippet);
    await expect(page.getByText("Through the proxy").first()).toBeVisible();
  });

  test("names the settings that it lacks", async ({ serve }) => {
    await expect(serve(["examples/proxy/server.js"])).rejects.toThrow(
      /MODEL_URL.*MODEL_KEY.*MODEL_NAME/s,
    );
  });
});

test("plain HTML: a host tool, a token that is renewed, and no key", async ({
  page,
  model,
  startProxy,
}) => {
  const proxy = await startProxy({ TOKEN_SECONDS: "2" });
  const tokens = [];
  page.on("request", (request) => {
    if (request.url().includes("/v1/")) tokens.push(request.headers().authorization.split(" ")[1]);
  });
  model.script(call("track_parcel", { order: 1042 }), (body) => ({
    text: `It arrives on ${JSON.parse(lastText(body)).arrives}.`,
  }));
  await page.goto(`${proxy}/plain-html/`);
  await say(page, "Where is order 1042?");
  await expect(page.getByText("It arrives on Thursday.").first()).toBeVisible();
  await expectAccessibleInBothThemes(page);

  const old = tokens.at(-1);
  await expect.poll(async () => (await post(proxy, old, { body: "" })).status).toBe(401);
  // The page does not know the key, so it could not have removed it.
  model.script({ status: 400, body: { error: { message: `No luck for ${KEY}.` } } });
  await say(page, "And order 7?");
  await expect(page.getByText("No luck for [key].").first()).toBeVisible();
  expect(tokens.at(-1)).not.toBe(old);
  expect(tokens).not.toContain(KEY);
  expect(model.headers.map((each) => each.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`));
});

test("openai loop: runs code, reports its faults, and stops", async ({
  page,
  model,
  startProxy,
  errors,
}) => {
  const primes = `const isPrime = (n) => {
  for (let d = 2; d * d <= n; d++) if (n % d === 0) return false;
  return n > 1;
};
console.log([...Array(10_000).keys()].filter(isPrime).length);`;
  // The loop does not stream.
  const reply = (message) => ({
    status: 200,
    headers: { "content-type": "application/json" },
    body: { choices: [{ message: { role: "assistant", ...message } }] },
  });
  const run = (input) => {
    const fn = { name: "run_js", arguments: JSON.stringify(input) };
    return reply({ tool_calls: [{ id: crypto.randomUUID(), type: "function", function: fn }] });
  };
  model.script(
    run({ script: "1" }),
    run({ code: "document.title" }),
    run({ code: primes }),
    (body) => reply({ content: `There are ${Number.parseInt(lastText(body), 10)}.` }),
  );
  await page.goto(`${await startProxy()}/openai-loop/`);
  await button(page, "Ask").click();
  await expect(page.getByText("There are 1229.")).toBeVisible();
  expect(model.requests.slice(1).map(lastText)).toEqual([
    expect.stringContaining("Call run_js with JSON"),
    expect.stringMatching(/ReferenceError.*Exit code 1$/s),
    "1229\nExit code 0",
  ]);
  await expectAccessibleInBothThemes(page);

  model.script(run({ code: "for (;;);" }));
  await button(page, "Ask").click();
  await expect(page.getByText("for (;;);")).toBeVisible();
  await button(page, "Stop").click();
  await expect(page.getByRole("log")).toContainText("Stopped by: abortStopped.");
  expect(errors).toEqual([]);
});

test.describe("the sales inbox", () => {
  // Their dev servers share a cache.
  test.describe.configure({ mode: "default" });

  const draftIn = (page) => page.getByRole("textbox", { name: "Draft" });
  const sentIn = (page) => page.getByRole("article", { name: "Sent reply" });

  test("with no key: sends the draft as edited, and erases on sign-out", async ({
    page,
    startInbox,
    errors,
  }) => {
    await page.goto(await startInbox());
    await expect(page.getByRole("heading", { name: "Assistant (scripted)" })).toBeVisible();
    await button(page, "Draft a reply to this email").click();
    await expect(draftIn(page)).toHaveValue(/Hi Priya.*Order 1042.*has shipped/s);
    await expect(page.getByText("Harbor Café has spent $6,240.").first()).toBeVisible();
    await expect(page.getByRole("table", { name: "Orders" })).toContainText("$1,560.00");
    await expect(sentIn(page)).toHaveCount(0);
    await expectAccessibleInBothThemes(page);

    await draftIn(page).fill("They arrive on <b>Friday</b>.");
    await page.getByRole("button", { name: "Mei Chen" }).click();
    await page.getByRole("button", { name: "Priya Nair Draft" }).click();
    await button(page, "Approve and send").click();
    await expect(sentIn(page)).toHaveText(
      "Sent to priya@harbor.example.comThey arrive on <b>Friday</b>.",
    );
    await expect(page.getByText("The reply was sent.").first()).toBeVisible();

    await page.reload();
    await expect(page.getByText("The reply was sent.").first()).toBeVisible();
    await page.getByRole("button", { name: "Mei Chen" }).click();
    await button(page, "Draft a reply").click();
    await expect(draftIn(page)).toHaveValue(/Hi Mei/);
    await button(page, "Sign out").click();
    await button(page, "Sign in").click();
    await say(page, "Hello");
    await expect(page.getByText("I am a script.").first()).toBeVisible();
    await expect(page.getByText("The reply was sent.")).toHaveCount(0);
    await expect(button(page, "Earlier conversations")).toHaveCount(0);
    expect(errors).toEqual([]);
  });

  test("an incoming email starts a draft, which waits across a reload", async ({
    page,
    startInbox,
    errors,
  }) => {
    await page.goto(await startInbox());
    await button(page, "Receive an email").click();
    await expect(draftIn(page)).toHaveValue(/Hi Noor.*Order 1048/s);
    await expect(page.getByText("Event: New email")).toBeVisible();
    await expectAccessibleInBothThemes(page);
    await button(page, "Receive an email").click();
    await expect(draftIn(page)).toHaveValue(/Hi Jonas/);

    await page.reload();
    await button(page, "Discard").click();
    await expect(button(page, "Inbox: 1")).toBeVisible();
    await expect(sentIn(page)).toHaveCount(0);
    await page.getByRole("button", { name: "Noor Haddad Draft" }).click();
    await draftIn(page).fill("They come tomorrow.");
    await button(page, "Approve and send").click();
    await expect(sentIn(page)).toHaveText("Sent to noor@meadow.example.comThey come tomorrow.");
    await expect(draftIn(page)).toHaveCount(0);
    expect(errors).toEqual([]);
  });

  test("the assistant's card sends the text that it shows", async ({ page, startInbox }) => {
    await page.setViewportSize({ width: 390, height: 720 });
    await page.goto(await startInbox());
    await button(page, "Receive an email").click();
    await draftIn(page).fill("They come tomorrow.");
    await button(page, "Inbox: 1").click();
    const title = page.getByRole("dialog").getByRole("heading", { name: "wants to use" });
    expect(await title.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    await expect(page.getByRole("dialog")).toContainText("Order 1048");
    await page.getByRole("dialog").getByRole("button", { name: "Allow once" }).click();
    await expect(sentIn(page)).toContainText("Order 1048");
  });

  test("the chat answers about the selected email", async ({ page, startInbox }) => {
    await page.goto(await startInbox());
    await button(page, "Receive an email").click();
    await expect(draftIn(page)).toHaveValue(/Hi Noor/);
    await page.getByRole("button", { name: "Mei Chen" }).click();
    await button(page, "How much has this customer spent?").click();
    await expect(page.getByText("Lantern Books has spent $120.").first()).toBeVisible();

    // Also in the conversation that another email began.
    await button(page, "Earlier conversations").click();
    await page.getByRole("button", { name: /New email/ }).click();
    await expect(page.getByText("Event: New email")).toBeVisible();
    await say(page, "How much have they spent?");
    await expect(page.getByText("Lantern Books has spent $120.").first()).toBeVisible();
  });

  test("a held draft stays while another email is answered", async ({ page, startInbox }) => {
    await page.goto(await startInbox());
    await button(page, "Receive an email").click();
    await expect(draftIn(page)).toHaveValue(/Hi Noor/);
    await page.getByRole("button", { name: "Mei Chen" }).click();
    await button(page, "Draft a reply").click();
    await expect(draftIn(page)).toHaveValue(/Hi Mei/);
    await page.getByRole("button", { name: "Noor Haddad Draft" }).click();
    await button(page, "Approve and send").click();
    await expect(sentIn(page)).toContainText("Hi Noor");
  });

  test("through the proxy: sends nothing that was refused or stopped", async ({
    page,
    model,
    startProxy,
    startInbox,
    errors,
  }) => {
    await page.goto(await startInbox({ VITE_PROXY_URL: await startProxy() }));
    await page.getByRole("button", { name: "Tomás Rivera" }).click();
    const reply = (body) => ({ emailId: "mail-2", body });
    model.script(
      call("send_reply", { emailId: "mail-9", body: "To nobody" }),
      call("send_reply", reply("Direct")),
      call("run_js", { code: `await host.send_reply(${JSON.stringify(reply("From code"))})` }),
      call("send_reply", reply("Once more")),
    );
    await say(page, "Answer this");
    for (const text of ["Direct", "From code"]) {
      await expect(draftIn(page)).toHaveValue(text);
      await button(page, "Discard").click();
    }
    await expect(draftIn(page)).toHaveValue("Once more");
    await button(page, "Stop").click();
    await expect(button(page, "Draft a reply")).toBeEnabled();
    await expect(draftIn(page)).toHaveCount(0);
    await expect(sentIn(page)).toHaveCount(0);

    expect(model.requests[0].messages[0].content).toContain("The selected email is mail-2.");
    expect(model.requests.slice(1).map(lastText)).toEqual([
      expect.stringContaining("There is no email mail-9."),
      expect.stringMatching(/denied/),
      expect.stringMatching(/denied/),
    ]);
    expect(model.headers[0].authorization).toBe(`Bearer ${KEY}`);
    expect(errors).toEqual([]);
  });
});
