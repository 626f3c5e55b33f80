import fc from "fast-check";
import { expect, test } from "vitest";
import { hashOf } from "../workspace/objects";
import { chunksIn, readChunks, split } from "./chunks";

function noise(length, seed = 1) {
  let state = seed;
  return Uint8Array.from({ length }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state >>> 24;
  });
}

const splitOne = (bytes) => split(new Map([["file", bytes]]));
const spliced = (bytes, at, removed, added) =>
  new Uint8Array(Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]));

test("the chunks of any content join to it again", async () => {
  const size = fc.oneof(fc.integer({ min: 16_384, max: 60_000 }), fc.constant(1_100_000));
  const content = fc.tuple(size, fc.nat(), fc.boolean());
  await fc.assert(
    fc.asyncProperty(content, async ([length, seed, isFlat]) => {
      const bytes = isFlat ? new Uint8Array(length).fill(seed) : noise(length, seed);
      const { chunks, lists, whole } = await splitOne(bytes);
      expect(whole.size).toBe(0);
      const joined = Buffer.concat(
        await readChunks(lists.get("file"), async (hash) => chunks.get(hash)),
      );
      expect(await hashOf(joined)).toBe(await hashOf(bytes));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("an edit anywhere changes only the chunks around it", async () => {
  const bytes = noise(200_000);
  const before = await splitOne(bytes);
  await fc.assert(
    fc.asyncProperty(fc.nat(200_000), fc.nat(40), fc.uint8Array(), async (at, removed, added) => {
      const { chunks } = await splitOne(spliced(bytes, at, removed, added));
      expect([...chunks.keys()].filter((hash) => !before.chunks.has(hash)).length).toBeLessThan(5);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a vast file has few chunks, and an append to it still changes little", async () => {
  const bytes = noise(17_000_000);
  const before = await splitOne(bytes);
  const longer = spliced(bytes, bytes.length, 0, noise(80));
  const { chunks, lists } = await splitOne(longer);
  const fresh = [...chunks].flatMap(([hash, chunk]) => (before.chunks.has(hash) ? [] : [chunk]));
  expect(chunks.size).toBeLessThan(60);
  expect(Buffer.concat(fresh).length).toBeLessThan(65_000);
  const joined = await readChunks(lists.get("file"), async (hash) => chunks.get(hash));
  expect(Buffer.concat(joined).equals(longer)).toBe(true);
  expect(joined.slice(0, 2).map(({ length }) => length)).toMatchInlineSnapshot(`
    [
      870524,
      944697,
    ]
  `);
});

test("the cuts stay where stored files have them", async () => {
  const sizes = async (length) =>
    chunksIn((await splitOne(noise(length))).lists.get("file"))
      .slice(0, 4)
      .map(({ size }) => size);
  expect([await sizes(20_000), await sizes(2_000_000)]).toMatchInlineSnapshot(`
    [
      [
        5119,
        2630,
        2456,
        2444,
      ],
      [
        51441,
        64512,
        41804,
        46635,
      ],
    ]
  `);
});

test("small objects stay whole, and so do an import's middling ones", async () => {
  expect([...(await splitOne(noise(16_383))).whole.keys()]).toEqual(["file"]);
  const many = Array.from({ length: 40 }, (_, n) => [`${n}`, noise(n === 0 ? 1_100_000 : 20_000)]);
  expect([...(await split(new Map(many))).lists.keys()]).toEqual(["0"]);
});

test("a list with a missing chunk gives nothing", async () => {
  const { chunks, lists } = await splitOne(noise(20_000));
  chunks.delete([...chunks.keys()][1]);
  expect(await readChunks(lists.get("file"), async (hash) => chunks.get(hash))).toBeUndefined();
});
