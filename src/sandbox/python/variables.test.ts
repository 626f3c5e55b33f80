// Both halves of keeping variables, with runs of bytes in place of pickles.
import { hash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { holds, patience } from "../../../e2e/support/fuzz.js";
import { SavedVariables } from "./variables";
import { CHUNK_BYTES, Chunks } from "./worker/chunks";

/** Each number is a chunk that is full of it. */
const bytesOf = (run) => Buffer.concat(run.map((each) => Buffer.alloc(CHUNK_BYTES, each)));

const capturing = (chunks, runs) => async (task) => ({
  exitCode: 0,
  image: chunks.capture(
    runs.map(bytesOf),
    runs.map((run) => run.map((each) => `chunk ${each}`)),
    task,
  ),
});

function memoryStore() {
  const images = new Map();
  return {
    images,
    read: async (id) =>
      new Map([id, ...images.get(id).needs].map((each) => [each, images.get(each).pack])),
    write: async (image) =>
      image.needs.every((id) => images.has(id)) && Boolean(images.set(image.id, image)),
  };
}

test("what was saved comes back, through restarts and a store that forgets", patience, () => {
  const runs = fc.array(fc.array(fc.nat(5), { maxLength: 3 }), { minLength: 1, maxLength: 3 });
  const steps = fc.array(fc.tuple(runs, fc.constantFrom("go on", "restart", "forget")), {
    maxLength: 5,
  });
  return holds(25, steps, async (steps) => {
    const store = memoryStore();
    let [chunks, saved] = [new Chunks(), undefined];
    for (const [runs, next] of steps) {
      saved = await new SavedVariables(store).save(saved, capturing(chunks, runs));
      const reader = new Chunks();
      const packs = store.images.has(saved.id) ? await store.read(saved.id) : saved.packs;
      const back = await reader.restore({ restore: saved.id, packs });
      const digest = (run) => hash("sha1", run);
      expect(back.map((run) => digest(Buffer.concat(run)))).toEqual(runs.map(bytesOf).map(digest));
      if (next === "restart") chunks = reader;
      if (next === "forget") store.images.clear();
    }
  });
});

test("an interpreter cannot name a pack that it was not given", async () => {
  const store = memoryStore();
  const other = await new SavedVariables(store).save(undefined, capturing(new Chunks(), [[1]]));
  const image = { pack: Uint8Array.of(1), needs: [other.id] };
  const { id } = await new SavedVariables(store).save(undefined, async () => ({
    exitCode: 0,
    image,
  }));
  expect([...(await store.read(id)).keys()]).toEqual([id]);
});
