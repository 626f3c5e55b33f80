import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { delta, sse } from "../../e2e/support/model-server.js";
import { listen } from "../../e2e/support/site.js";

/** About 1,000 tokens a second. */
const STREAM = { characters: 40, everyMs: 10 };

/** About 500 characters, with every kind of block that a reply commonly has. */
export const section = (n) => `## Part ${n}

The totals for **region ${n}** rose by ${n % 17}%, mostly in the *second* quarter. I checked them
against \`notes/${n % 50}.txt\` and [the summary](summary.md), and found nothing that disagrees.

- Orders are up, and returns are flat
- Two rows had no date, so I left them out

| Quarter | Orders | Revenue |
| --- | --- | --- |
| First | ${n} | ${n * 31} |
| Second | ${n + 7} | ${n * 37} |

\`\`\`js
const rows = await readTable("sales-${n}.csv");
const total = rows.reduce((sum, { revenue }) => sum + revenue, 0);
console.log(\`Region ${n}: \${total}\`);
\`\`\`

`;

export const CALLS = {
  write: (n) => ["write_file", { path: `notes/${n % 50}.txt`, content: `Note ${n}. `.repeat(20) }],
  read: (n) => ["read_file", { path: `notes/${(n - 1) % 50}.txt` }],
  run: (n) => ["run_js", { code: `const square = ${n} * ${n}; square` }],
};

/**
 * In each turn it makes `model.calls`, one a step, and then answers, ending with "Answer N.".
 * If `model.streamed` is set, it begins the answer with that, a little at a time.
 */
export async function startWorkingModel() {
  const model = { calls: [], streamed: "", steps: 0, answers: 0 };
  let made = 0;

  const server = await listen(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", "authorization, content-type");
    if (request.method !== "POST") return response.end();
    const { tools } = await json(request);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const end = (last, reason) => response.end(sse(delta(last), delta({}, reason), "[DONE]"));
    if (!tools) return end({ content: "The user asked about the totals of many regions." }, "stop");

    const step = ++model.steps;
    if (made < model.calls.length) {
      const [name, input] = model.calls[made++](step);
      const call = { id: `call_${step}`, function: { name, arguments: JSON.stringify(input) } };
      return end({ tool_calls: [{ index: 0, type: "function", ...call }] }, "tool_calls");
    }
    made = 0;
    for (let at = 0; at < model.streamed.length; at += STREAM.characters) {
      response.write(sse(delta({ content: model.streamed.slice(at, at + STREAM.characters) })));
      await setTimeout(STREAM.everyMs);
    }
    end({ content: `${section(step)}Answer ${++model.answers}.` }, "stop");
  });

  const options = { baseURL: `${server.url}/v1`, name: "working" };
  return Object.assign(model, { options, close: server.close });
}
