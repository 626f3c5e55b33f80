import { expect, test } from "vitest";
import { zipEntries } from "./read-zip";
import { ZipWriter } from "./zip-writer";

test("more files than a plain zip can count are all listed, and read from a Blob", async () => {
  const pieces = [];
  const zip = new ZipWriter(
    async (piece) => pieces.push(piece),
    async () => {},
  );
  for (let n = 0; n < 65_600; n++) await zip.add(`é${n}`, new TextEncoder().encode(`${n}`));
  await zip.end();
  const entries = await zipEntries(new Blob(pieces), {});
  expect(entries).toHaveLength(65_600);
  expect(entries.at(-1).path).toBe("é65599");
  expect(new TextDecoder().decode(await entries.at(-1).read())).toBe("65599");
}, 120_000);
