// The built library, against the reference server, the official SDKs' servers, and a stand-in that misbehaves.
import { test as base, expect } from "./support/fixtures";
import { mcpFixture, says, startEverything, tool } from "./support/mcp.js";
import { EARLIER_HEADERS, HEADERS, sdkFixture } from "./support/mcp-sdk.js";
import { call, lastText } from "./support/model-server.js";

const test = base.extend({ ...mcpFixture, ...sdkFixture });

/** Sets `server`, and `list` and `run`, which give a failure as its code and message. */
const connect = (page, options) =>
  page.evaluate((options) => {
    const { signal } = new AbortController();
    const failure = ({ code, message }) => `${code}: ${message}`;
    window.server = fumehood.mcpServer({ name: "s", ...options });
    window.list = () =>
      server.listTools({ signal }).then((all) => {
        window.tools = all;
        return all.map(({ name }) => name);
      }, failure);
    window.run = (at = 0, input = {}) => tools[at].run(input, { signal }).catch(failure);
  }, options);
const list = (page) => page.evaluate(() => list());
const run = (page, at, input) => page.evaluate(([at, input]) => run(at, input), [at, input]);

/** Gives the log and the tools that asked for approval. */
const turn = (page, model) =>
  page.evaluate(async (model) => {
    const asked = [];
    const onApproval = ({ tool }) => asked.push(tool) > 0;
    const playground = await fumehood.openPlayground({ model, tools: [server], onApproval });
    const conversation = await playground.create();
    await conversation.send("Go");
    return { asked, log: JSON.stringify(await conversation.events()) };
  }, model.options);

test("the reference server's tools run from the model and from code", async ({
  library,
  model,
}) => {
  const everything = await startEverything();
  try {
    await connect(library, { name: "all", url: everything.url });
    const code = `const { temperature } = await host.all_get_structured_content({ location: "Chicago" });
      console.log(typeof temperature, await host.all_get_tiny_image({}))`;
    model.script(call("all_get_sum", { a: 2, b: 3 }), call("run_js", { code }), { text: "Done" });
    const { asked } = await turn(library, model);
    expect(lastText(model.requests[1])).toBe("The sum of 2 and 3 is 5.");
    expect(lastText(model.requests[2])).toMatch(
      /number .*\[image: image\/png, \d+ bytes, not shown\]/s,
    );
    expect(asked).toEqual(["all_get_sum", "all_get_structured_content", "all_get_tiny_image"]);
  } finally {
    everything.close();
  }
});

const [NEW, OLD] = ["2026-07-28", "2025-11-25"];
const [ORDER, DROP, ASK_AGAIN] = [0, 1, 2];

for (const [speaks, cors, allowed, revision] of [
  ["new", "every header", "*", NEW],
  ["both", "every header", "*", NEW],
  ["both", "the earlier headers", EARLIER_HEADERS, OLD],
  ["both", "no header for an argument", HEADERS, OLD],
  ["old", "every header", "*", OLD],
  ["old", "the earlier headers", EARLIER_HEADERS, OLD],
])
  test(`a server of ${speaks} revisions that allows ${cors} is called once, at ${revision}`, async ({
    library,
    sdk,
    model,
  }) => {
    Object.assign(sdk, { speaks, allowed });
    await connect(library, { url: sdk.url });
    model.script(call("s_order", { region: "eu" }), { text: "Done" });
    await turn(library, model);
    expect(lastText(model.requests[1])).toBe('Ordered {"region":"eu"}');
    const params = revision === NEW ? { region: "eu" } : {};
    expect(sdk.calls).toEqual([{ name: "order", revision, params }]);
  });

test("marked arguments go as headers that the server accepts", async ({ library, sdk }) => {
  await connect(library, { url: sdk.url });
  await list(library);
  const awkward = ["Zürich 🙂", " padded ", "", "two\nlines", "=?base64?ZXU=?="];
  for (const input of [
    { region: "eu west", count: 0, options: { rush: false }, note: "unmarked" },
    {},
    ...awkward.map((region) => ({ region })),
  ])
    expect(await run(library, ORDER, input)).toBe(`Ordered ${JSON.stringify(input)}`);
  expect(sdk.calls.map(({ params }) => params)).toEqual([
    { region: "eu west", count: "0", rush: "false" },
    {},
    ...awkward.map((text) => ({ region: `=?base64?${Buffer.from(text).toString("base64")}?=` })),
  ]);
});

test("a server of the new revision alone is told which headers to allow", async ({
  library,
  sdk,
}) => {
  // Each has an address of its own, since the browser remembers what CORS allowed.
  sdk.allowed = EARLIER_HEADERS;
  await connect(library, { url: `${sdk.url}?v=1` });
  expect(await list(library)).toMatch(/^server_cors: .*must allow .*Mcp-Method, Mcp-Name/);
  sdk.allowed = HEADERS;
  await connect(library, { url: `${sdk.url}?v=2` });
  await list(library);
  expect(await run(library, ORDER, { region: "eu" })).toMatch(
    /^server_cors: .*must allow Mcp-Param-Region\. The call was not run/,
  );
  expect(sdk.calls).toEqual([]);
  expect(await run(library, ORDER)).toBe("Ordered {}");
  sdk.close();
  expect(await run(library, ORDER, { region: "eu" })).toMatch(/^server_down.*not run/);
});

test("no call is sent twice at the new revision", async ({ library, sdk }) => {
  await connect(library, { url: sdk.url });
  await list(library);
  expect(await run(library, ASK_AGAIN)).toMatch(/^outcome_unknown: .*another round/);
  expect(await run(library, DROP)).toMatch(/^outcome_unknown: .*no usable answer/);
  expect(sdk.calls.map(({ name }) => name)).toEqual(["ask_again", "drop"]);
});

test("a server that changes its revision is asked again", async ({ library, sdk }) => {
  await connect(library, { url: sdk.url });
  for (const speaks of ["old", "new", "old"]) {
    sdk.speaks = speaks;
    // The first list finds out.
    await list(library);
    expect(await list(library)).toContain("s_order");
    await run(library, ORDER);
  }
  expect(sdk.calls.map(({ revision }) => revision)).toEqual([OLD, NEW, OLD]);
});

test("an older server that fails on the question about revisions connects", async ({
  library,
  mcp,
}) => {
  for (const fault of [
    (response) => response.writeHead(500).end(),
    (response) => response.writeHead(200, { "content-type": "text/plain" }).end("What?"),
    (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(),
  ]) {
    mcp.intercept = (method, response) => method === "server/discover" && fault(response);
    await connect(library, { url: mcp.url });
    expect(await list(library)).toEqual(["s_act"]);
  }
});

test("tools on every page get distinct identifiers", async ({ library, mcp }) => {
  const long = "x".repeat(70);
  const given = ["a-b", "a_b", "a.b", `${long}1`, `${long}2`, "größe"];
  mcp.tools = given.map((name) => tool(name));
  await connect(library, { name: "1 s", url: mcp.url });
  expect(mcp.sessions.size).toBe(0);
  const names = await list(library);
  expect(new Set(names).size).toBe(6);
  for (const [at, name] of names.entries()) {
    expect(name).toMatch(/^_1_s_\w{1,59}$/);
    await run(library, at);
  }
  expect(mcp.calls).toEqual(given);
  mcp.tools.reverse();
  expect(await list(library)).toEqual(names.toReversed());

  await library.evaluate(() => server.close());
  expect(mcp.sessions.size).toBe(0);
  expect(await run(library)).toContain("has been disconnected");
});

test("a list of many pages is read whole", async ({ library, mcp }) => {
  mcp.tools = Array.from({ length: 130 }, (_, index) => tool(`t${index}`));
  await connect(library, { url: mcp.url });
  expect(await list(library)).toHaveLength(130);
});

test("a call runs at most once, and only as it was listed", async ({ library, mcp }) => {
  await connect(library, { url: mcp.url });
  await list(library);
  mcp.sessions.clear();
  expect(await run(library)).toBe("done");
  mcp.intercept = (method) => {
    if (method !== "tools/call") return;
    mcp.sessions.clear();
    mcp.intercept = () => {};
  };
  expect(await run(library)).toBe("done");
  expect(mcp.calls).toHaveLength(2);

  const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
  for (const fault of [
    (response) => stream(response).end(),
    (response) => stream(response).write("data: {", () => response.destroy()),
    (response) => response.writeHead(502).end(),
  ]) {
    mcp.answer = (response) => void fault(response);
    expect(await run(library)).toMatch(/^outcome_unknown: The MCP server s .*outcome unknown/);
  }
  mcp.answer = () => ({ result: { ...says("No such city."), isError: true } });
  expect(await run(library)).toBe("tool_failed: No such city.");

  mcp.tools = [tool("act", "Does something else.")];
  expect(await run(library)).toMatch(/has changed this tool.*not run/);
  mcp.tools = [];
  expect(await run(library)).toMatch(/has removed this tool.*not run/);
  expect(mcp.calls).toHaveLength(6);
});

test("a pattern that only the server can read does not cost it the tool", async ({
  library,
  mcp,
  model,
}) => {
  const properties = { id: { pattern: "(?i)^[a-z\\_]+\\Z" }, code: { pattern: "^\\d+$" } };
  mcp.tools = [{ ...tool("act"), inputSchema: { type: "object", properties } }];
  await connect(library, { url: mcp.url });
  model.script(call("s_act", { code: "x" }), call("s_act", { id: "a_b" }), { text: "Done" });
  await turn(library, model);
  expect(model.requests.slice(1).map(lastText)).toEqual([
    expect.stringContaining("does not fit"),
    "done",
  ]);
});

test("a call that times out has an unknown outcome", async ({ library, mcp, model }) => {
  mcp.answer = () => {};
  await connect(library, { url: mcp.url, timeoutMs: 1000 });
  model.script(call("s_act"), { text: "Done" });
  await turn(library, model);
  expect(lastText(model.requests[1])).toContain("outcome unknown");
  expect(mcp.calls).toEqual(["act"]);
});

test("each kind of trouble is named, and the server can recover", async ({ library, mcp }) => {
  await connect(library, { url: mcp.url });
  mcp.cors = false;
  expect(await list(library)).toMatch(/^server_cors: The MCP server s \(http.*CORS/);
  mcp.cors = true;
  for (const [status, headers, expected] of [
    [200, { "content-type": "text/html" }, /^not_mcp/],
    [200, { "content-type": "application/json" }, /^not_mcp/],
    [404, {}, /^not_mcp.*404/],
    [307, { location: "/elsewhere" }, /redirects are not followed/],
    [401, {}, /^sign_in_needed/],
    [503, {}, /^server_error.*503/],
  ]) {
    mcp.intercept = (_, response) => response.writeHead(status, headers).end("{}");
    expect(await list(library)).toMatch(expected);
  }
  mcp.intercept = (_, response) =>
    response
      .writeHead(400, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id: 0, error: { code: -32022, message: "No" } }));
  expect(await list(library)).toContain("newer revision");
  await library.clock.install();
  const reached = new Promise((resolve) => {
    mcp.intercept = () => resolve() ?? true;
  });
  const slow = list(library);
  await reached;
  await library.clock.fastForward(8000);
  expect(await slow).toMatch(/^server_slow/);
  mcp.intercept = () => {};
  expect(await list(library)).toEqual(["s_act"]);
  mcp.close();
  expect(await list(library)).toMatch(/^server_down/);
  expect(await run(library)).toMatch(/^server_down.*not run/);
});

test("a server that is slow to connect is ready for the next try", async ({ library, mcp }) => {
  await connect(library, { url: mcp.url });
  await library.clock.install();
  const held = [];
  mcp.intercept = (method) =>
    method === "initialize" && new Promise((resolve) => held.push(resolve));
  const slow = list(library);
  await expect.poll(() => held.length).toBe(1);
  await library.clock.fastForward(15_000);
  expect(await slow).toMatch(/^server_slow.*starting up/);
  // The client opens its stream of notifications as the last step of connecting.
  const connected = library.waitForResponse(
    (response) => response.url() === mcp.url && response.request().method() === "GET",
  );
  held[0]();
  await connected;
  expect(await list(library)).toEqual(["s_act"]);
  expect(held).toHaveLength(1);
});

test("secrets that a server echoes reach neither the log nor the model", async ({
  library,
  mcp,
  model,
}) => {
  mcp.token = "secret-token";
  mcp.tools = [
    { ...tool("act", "Use secret-token"), inputSchema: { type: "object", title: "secret/query" } },
  ];
  const answers = [
    (echo) => ({ result: says(echo) }),
    (echo) => ({ result: { content: [], structuredContent: { [echo]: [echo] } } }),
    (echo) => ({ result: { ...says(echo), isError: true } }),
    (echo) => ({ error: { code: -32603, message: echo } }),
  ];
  model.script(...answers.map(() => call("s_act")), { text: "Done" });
  mcp.answer = (_, { url, headers }) => answers.shift()(`${url} ${headers.authorization}`);
  await connect(library, { url: `${mcp.url}?key=secret%2Fquery`, token: mcp.token });
  const { log } = await turn(library, model);
  for (const request of model.requests.slice(1))
    expect(lastText(request)).toContain("/mcp?key=[token] Bearer [token]");
  expect(answers).toEqual([]);
  expect(log + JSON.stringify(model.requests)).not.toMatch(/secret(-token|\/query|%2F)/);
});

test("a placeholder token garbles no tool and no result", async ({ library, mcp }) => {
  mcp.token = "t";
  await connect(library, { url: mcp.url, token: mcp.token });
  expect([await list(library), await run(library)]).toEqual([["s_act"], "done"]);
});

test("the library signs in through the page that it ships", async ({ library, mcp }) => {
  mcp.token = "not yet";
  await connect(library, { url: mcp.url, oauth: { redirectUrl: "/lib/signed-in.html" } });
  // Playwright's evaluate counts as a click.
  await library.evaluate(() => server.signIn());
  expect(await list(library)).toEqual(["s_act"]);
  await library.evaluate(() => server.signOut());
  expect(await list(library)).toMatch(/^sign_in_needed/);
});

const DOCUMENT = "https://app.example/client.json";
const TAKES_DOCUMENTS = { client_id_metadata_document_supported: true };
const NO_REGISTRATION = { registration_endpoint: undefined };

/** Gives a failure as its code and message. */
async function signIn(page, url, clientId) {
  await connect(page, { url, oauth: { redirectUrl: "/lib/signed-in.html", clientId } });
  return page.evaluate(() => server.signIn().catch(({ code, message }) => `${code}: ${message}`));
}

test("a client id comes before registration, and a document too where it is taken", async ({
  library,
  mcp,
}) => {
  for (const [clientId, metadata, used] of [
    ["issued", TAKES_DOCUMENTS, "issued"],
    [DOCUMENT, TAKES_DOCUMENTS, DOCUMENT],
    [DOCUMENT, { ...TAKES_DOCUMENTS, ...NO_REGISTRATION }, DOCUMENT],
    [DOCUMENT, {}, "client"],
  ]) {
    Object.assign(mcp, { token: "not yet", metadata, clients: [] });
    expect(await signIn(library, mcp.url, clientId)).toBeUndefined();
    mcp.token = "expired";
    expect(await list(library)).toEqual(["s_act"]);
    // The page, the code and the refresh.
    expect(mcp.clients).toEqual([used, used, used]);
  }
});

test("a sign-in that lacks a client id says how to get one", async ({ library, mcp, site }) => {
  mcp.token = "not yet";
  const refusing = { registration_endpoint: new URL("/closed", mcp.url).href };
  for (const [clientId, metadata, expected] of [
    [undefined, NO_REGISTRATION, /does not register .* enter its client ID\.$/],
    [undefined, { ...NO_REGISTRATION, ...TAKES_DOCUMENTS }, /document also serves/],
    [DOCUMENT, NO_REGISTRATION, /takes no client metadata document/],
    [undefined, refusing, /did not let this page register/],
  ]) {
    mcp.metadata = metadata;
    const failure = await signIn(library, mcp.url, clientId);
    expect(failure).toMatch(/^client_id_needed: The MCP server s /);
    expect(failure).toContain(`${site.url}/lib/signed-in.html`);
    expect(failure).toMatch(expected);
  }
});

test("a client that has a secret is refused, with the reason", async ({ library, sdk, site }) => {
  const redirect_uris = [`${site.url}/lib/signed-in.html`];
  sdk.clients.push({ client_id: "private", client_secret: "hidden", redirect_uris });
  expect(await signIn(library, sdk.url, "private")).toMatch(/^client_id_needed: .*public client/);
});

test("bad options are refused at once", async ({ library, mcp }) => {
  for (const [options, message] of [
    [{ name: "" }, "name must be"],
    [{ url: "example.com/mcp" }, "must start with https://"],
    [{ url: mcp.url.replace("//", "//me:pw@") }, "user name or password"],
    [{ token: "two words" }, "has a space"],
    [{ oauth: { redirectUrl: mcp.url } }, "this page's origin"],
    [{ oauth: { redirectUrl: "/", clientId: "two\nlines" } }, "no client ID has"],
    [{ oauth: { redirectUrl: "/", clientId: "http://app.example/a.json" } }, "an https address"],
    [{ oauth: { redirectUrl: "/", clientId: "https://app.example" } }, "with a path"],
  ])
    await expect(connect(library, { url: mcp.url, ...options })).rejects.toThrow(message);
});
