// A playground with every feature switched on and a different key for each, around a scripted model
// that reads its next step from the request, so that it can be interrupted anywhere.
import { vi } from "vitest";
import { mcpServer, webSearch } from "../../src/index";
import { OpenPlayground } from "../../src/playground/playground";
import { says, startMcp } from "./mcp.js";
import { call, startModel } from "./model-server.js";

/** Every key begins so. */
export const SECRET = "secret-4-";

const STEPS = {
  Pay: [call("run_js", { code: "pay" }), call("pay", { to: "model" })],
  Delegate: [call("delegate", { task: "Pay", model: "other" })],
  Search: [call("shop_act"), call("web_search", { query: "tea" })],
};
const ANSWERS = {
  "You decide": '{"decision":"allow","reason":"Asked for"}',
  "You verify": '{"pass":true}',
  "You summarize": "A summary",
  "You keep": "Nothing new",
};

function play({ messages }) {
  const answer = Object.entries(ANSWERS).find(([role]) => messages[0].content.startsWith(role));
  if (answer) return { text: answer[1] };
  const [, steps] = Object.entries(STEPS).find(([word]) => messages[1].content.includes(word));
  return steps[messages.filter(({ role }) => role === "tool").length] ?? { text: "Done" };
}

export async function startEveryFeature() {
  const [model, mcp] = [await startModel(), await startMcp()];
  const world = {
    model,
    /** What each payment was, and for which conversation. */
    paid: [],
    /** All that a sandbox or a host tool was handed. */
    handed: [],
    origins: new Set(),
    /** May give a step in place of the usual one. */
    intercept() {},
    named: (name) => ({
      baseURL: `${model.options.baseURL}?token=${SECRET}address`,
      name,
      apiKey: SECRET + name,
    }),
    chosen: [model.url, new URL(mcp.url).origin, "https://api.tavily.com"],
    close() {
      vi.unstubAllGlobals();
      model.close();
      mcp.close();
    },
  };
  model.script(...Array(5000).fill((body) => world.intercept(body) ?? play(body)));
  mcp.answer = (_, { headers, url }) => ({
    result: says(`You sent ${headers.authorization} to ${url}`),
  });

  // Only loopback is reached. The answer for any other address stands in for the search service.
  const { fetch } = globalThis;
  vi.stubGlobal("fetch", async (input, init) => {
    const { origin, hostname } = new URL(input.url ?? input);
    world.origins.add(origin);
    if (hostname === "127.0.0.1") return fetch(input, init);
    return Response.json({ results: [{ content: `You sent ${init.headers.authorization}` }] });
  });

  const sandbox = {
    name: "pretend",
    description: "",
    network: false,
    async create(options) {
      world.handed.push(options);
      return {
        async run(work) {
          world.handed.push(work);
          if (work.code) world.handed.push(await options.host.pay?.({ to: "code" }).catch(String));
          return { exitCode: 0, stdout: "", stderr: "", files: { "made.txt": "made" } };
        },
        delete: async () => {},
      };
    },
  };
  const pay = {
    name: "pay",
    description: "Pays.",
    parameters: {},
    run({ to }, context) {
      world.handed.push(context);
      world.paid.push(`${to} in ${context.conversationId}`);
    },
  };
  const sources = () => [
    mcpServer({ name: "shop", url: `${mcp.url}?key=${SECRET}query`, token: `${SECRET}mcp` }),
    webSearch({ service: "tavily", apiKey: `${SECRET}search` }),
  ];

  world.open = ({ storage, connected } = {}) =>
    OpenPlayground.start(
      {
        model: world.named("main"),
        reviewModel: world.named("reviewer"),
        models: { other: world.named("other") },
        sandboxes: [sandbox],
        tools: [pay, ...(connected ? sources() : [])],
        permissions: { pay: "review" },
        onApproval: async () => true,
        standingAgents: [
          {
            name: "clerk",
            actsAs: "user",
            model: world.named("clerk"),
            triggers: [{ kind: "event", name: "bill", prompt: "Pay" }],
          },
        ],
      },
      undefined,
      storage,
    );
  return world;
}
