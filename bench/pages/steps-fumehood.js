import { openPlayground } from "/lib/index.js";

export default async function ({ baseURL, tool, stored }) {
  const playground = await openPlayground({
    model: { baseURL, name: "instant" },
    storageKey: stored ? "bench" : undefined,
    tools: [{ ...tool, needsApproval: false, run: ({ n }) => n + 1 }],
  });
  const conversation = await playground.create();
  const began = performance.now();
  const { error } = await conversation.send("Count.");
  const elapsed = performance.now() - began;
  await playground.close();
  if (error) throw new Error(error.message);
  return elapsed;
}
