import { commit } from "./bare-store.js";

/** The least that a loop can do: no checks, no events, and each reply read in one piece. */
export default async function ({ baseURL, system, tools, stored }) {
  const messages = [
    { role: "system", content: system },
    { role: "user", content: "Count." },
  ];
  const began = performance.now();
  for (;;) {
    if (stored) await commit(messages.at(-1));
    const response = await fetch(`${baseURL}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: "instant", stream: true, tools, messages }),
    });
    const [call, ...rest] = (await response.text())
      .match(/(?<=^data: )\{.*/gm)
      .flatMap((data) => JSON.parse(data).choices[0]?.delta.tool_calls ?? []);
    if (!call) return performance.now() - began;

    for (const fragment of rest) call.function.arguments += fragment.function.arguments;
    const { id, type, function: fn } = call;
    if (stored) await commit(fn);
    messages.push(
      { role: "assistant", content: null, tool_calls: [{ id, type, function: fn }] },
      { role: "tool", tool_call_id: id, content: String(JSON.parse(fn.arguments).n + 1) },
    );
  }
}
