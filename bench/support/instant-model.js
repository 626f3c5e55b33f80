import { json } from "node:stream/consumers";
import { delta, sse } from "../../e2e/support/model-server.js";
import { listen } from "../../e2e/support/site.js";

export const INCREMENT = {
  name: "increment",
  description: "Adds one to a number.",
  parameters: { type: "object", properties: { n: { type: "number" } }, required: ["n"] },
};

/** Streams a call to `tool` at once, until the history holds `model.steps` results. */
export async function startInstantModel({ tool, steps }) {
  const model = { steps, requests: 0, lastRequest: undefined };

  const server = await listen(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    if (request.method === "OPTIONS") {
      // Whatever a contestant's headers are, they cost it one preflight.
      const headers = request.headers["access-control-request-headers"];
      return response
        .writeHead(204, { "access-control-allow-headers": headers, "access-control-max-age": 7200 })
        .end();
    }
    if (request.method === "GET") return response.end("{}");
    model.lastRequest = await json(request);
    model.requests++;
    const results = model.lastRequest.messages.filter(({ role }) => role === "tool");
    const reply = results.length < model.steps ? callChunks(tool, results.length) : ANSWER_CHUNKS;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(sse(delta({ role: "assistant" }), ...reply, USAGE_CHUNK, "[DONE]"));
  });

  return Object.assign(model, { baseURL: `${server.url}/v1`, close: server.close });
}

const ANSWER_CHUNKS = [delta({ content: "Done." }), delta({}, "stop")];
const USAGE_CHUNK = { choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } };

function callChunks(name, n) {
  const fragment = (fields) => delta({ tool_calls: [{ index: 0, ...fields }] });
  return [
    fragment({ id: `call_${n}`, type: "function", function: { name, arguments: "" } }),
    fragment({ function: { arguments: JSON.stringify({ n }) } }),
    delta({}, "tool_calls"),
  ];
}
