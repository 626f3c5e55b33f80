import { openPlayground, quickjs } from "/lib/index.js";

/** Every conversation stays open until the last has answered. */
export default async function ({ model, count }) {
  const playground = await openPlayground({ model, sandboxes: [quickjs()] });
  const answers = [];
  const began = performance.now();
  while (answers.length < count) {
    const conversation = await playground.create();
    const { text, error } = await conversation.send(String(answers.length));
    answers.push(error?.message ?? text.trim());
  }
  const elapsed = performance.now() - began;
  await playground.close();
  return { elapsed, answers };
}
