import { openPlayground, quickjs } from "/lib/index.js";

/** QuickJS as a conversation uses it, or else never told to keep images. */
function provider(keepsImages) {
  const { create, ...rest } = quickjs();
  return { ...rest, create: (options) => create(keepsImages ? options : { host: options.host }) };
}

/** The scripted model runs each message as code. */
export default async function ({ model, setUp, steps, keepsImages }) {
  const options = { model, storageKey: "bench", sandboxes: [provider(keepsImages)] };
  let playground = await openPlayground(options);
  let conversation = await playground.create();
  const freeze = watchFreezes();

  async function step(code) {
    const before = await playground.storage.heaps.size();
    const began = performance.now();
    const { text, error } = await conversation.send(code);
    const ms = performance.now() - began;
    if (error) throw new Error(error.message);
    return { text, ms, bytes: (await playground.storage.heaps.size()) - before };
  }

  const first = await step(`${setUp}; let count = 0`);
  const trivial = [];
  while (trivial.length < steps) trivial.push(await step("++count"));
  await playground.close();

  playground = await openPlayground(options);
  conversation = await playground.open(conversation.id);
  const reopened = await step("typeof count === 'number' && count");
  const freezeMs = freeze.stop();
  await playground.delete(conversation.id);
  await playground.close();
  return { first, trivial, reopened, freezeMs };
}

/** The longest wait between two timers. */
function watchFreezes() {
  let [last, longest] = [performance.now(), 0];
  const timer = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 4);
  return {
    stop() {
      clearInterval(timer);
      return longest;
    },
  };
}
